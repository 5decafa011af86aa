"""The sizes past which input is refused. docs/inputs.md states them."""

SPEECH_BYTES = 5_000_000
FILE_BYTES = 4 * 2**30  # one file, once unpacked, other than Parquet
ARCHIVE_BYTES = 64 * 2**30  # all of an archive's files, once unpacked
ARCHIVE_RATIO = 1000  # unpacked to packed size, for what unpacks to more than RATIO_FLOOR
RATIO_FLOOR = 64 * 2**20
XML_DEPTH = 256  # libxml2's own limit
