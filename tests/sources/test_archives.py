import gzip
import io
import tarfile
import zipfile

import pytest
from hemicycle import HemicycleError
from hemicycle.sources.files import archives, limits


def zipped(files):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return sink.getvalue()


def members(data, name):
    return dict(archives.members(io.BytesIO(data), name, len(data)))


def test_an_archive_writes_nothing_and_follows_no_link(tmp_path, monkeypatch):
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    sink = io.BytesIO()
    with tarfile.open(fileobj=sink, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("../outside.txt"), io.BytesIO())
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, __file__
        archive.addfile(link)
    assert members(sink.getvalue(), "a.tar.gz") == {"../outside.txt": b""}
    assert list(tmp_path.rglob("*")) == [inner]


def test_macos_litter_is_passed_over():
    assert list(members(zipped({"a.txt": "x", "__MACOSX/._a.txt": "x", ".DS_Store": "x"}), "a.zip")) == ["a.txt"]


def test_what_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "RATIO_FLOOR", 2**20)
    monkeypatch.setattr(limits, "ARCHIVE_RATIO", 10)
    with pytest.raises(HemicycleError, match="more than 1 MiB"):
        members(zipped({"a.txt": bytes(2**22)}), "a.zip")
    with pytest.raises(HemicycleError, match="more than 1 MiB"):
        archives.check_unpacked_size(zipped({"sheet.xml": bytes(2**22)}))
    packed = gzip.compress(bytes(2**22))
    with pytest.raises(HemicycleError, match="more than 1 MiB"):
        archives.content(io.BytesIO(packed), "a.txt.gz", len(packed))


@pytest.mark.parametrize("name", ["a.zip", "a.tar.xz"])
def test_a_damaged_archive_is_a_clear_error(name):
    with pytest.raises(HemicycleError, match="damaged"):
        members(zipped({"a.txt": "x" * 99})[:-30], name)
