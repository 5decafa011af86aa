"""The speeches' text, stored once and apart from what is known about them.

A row of `speeches` points at its text with `text_file` and `text_row`. The files have small row groups, so
that a window, or one excerpt, is read without the rest.
"""

import numpy as np
import pyarrow as pa

from hemicycle.study.store.files import Store, Writer

GROUP_ROWS = 128


def write_texts(out: Writer, part: int, texts: pa.Array | pa.ChunkedArray) -> str:
    """Returns the value for `text_file`. Sort by date first, so that a window's rows lie together."""
    return out.write(
        f"texts.{part}",
        pa.table({"text": texts}),
        row_group_size=GROUP_ROWS,
        compression="lz4",
        use_dictionary=False,
        write_statistics=False,
    )


def read_texts(store: Store, speeches: pa.Table) -> pa.Array:
    """The text of each row of `speeches`, in its order."""
    files = speeches["text_file"].cast(pa.string()).combine_chunks().dictionary_encode()
    file_numbers, rows = files.indices.to_numpy(), speeches["text_row"].to_numpy()
    pieces = [pa.array([], pa.large_string())]
    places, start = np.empty(len(rows), np.int64), 0
    for number, path in enumerate(files.dictionary.to_pylist()):
        wanted = np.flatnonzero(file_numbers == number)
        groups, group_of_row = np.unique(rows[wanted] // GROUP_ROWS, return_inverse=True)
        texts = store.read_row_groups(path, groups.tolist())["text"]
        within = group_of_row * GROUP_ROWS + rows[wanted] % GROUP_ROWS
        pieces.append(texts.cast(pa.large_string()).combine_chunks().take(within))
        places[wanted] = np.arange(start, start + len(wanted))
        start += len(wanted)
    return pa.concat_arrays(pieces).take(places)
