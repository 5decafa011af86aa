import hashlib

import pytest
import samples
from hemicycle import HemicycleError
from hemicycle.sources.fetching import client, european_parliament, new_zealand
from servers import european_pages, site

DAYS = {day: [(1, "Member 1 (PSE).", "Cod is scarce.")] for day in ("2009-03-10", "2009-03-11", "2009-04-01")}
PAGE = "/doceo/document/CRE-6-2009-03-11-ITM-001_EN.html"
FILE = bytes(range(256)) * 2000


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(client, "PAUSE", 0)
    monkeypatch.setattr(client, "BACKOFF", 0)
    monkeypatch.setattr(new_zealand, "SIZE", len(FILE))
    monkeypatch.setattr(new_zealand, "MD5", hashlib.md5(FILE).hexdigest())


def march(url, folder, xml=False):
    european_parliament.fetch(str(folder), "2009-03-01", "2009-03-31", xml, url, print)
    return sorted(path.name for path in folder.glob("CRE*"))


def test_only_the_days_asked_for_are_fetched_and_only_once_unless_damaged(tmp_path):
    with site(european_pages(DAYS)) as (url, asked):
        first, second = march(url, tmp_path)
        (tmp_path / first).write_text("damaged")
        march(url, tmp_path)
    assert [sum(path.endswith(name) for path in asked) for name in (first, second)] == [2, 1]
    assert "Cod is scarce" in (tmp_path / first).read_text()


def test_a_days_xml_is_fetched_once_it_is_out(tmp_path):
    with site(european_pages(DAYS) | {"/doceo/document/CRE-6-2009-03-10_EN.xml": samples.EP_XML}) as (url, _):
        assert march(url, tmp_path, xml=True) == ["CRE-6-2009-03-10_EN.xml"]


def test_a_busy_server_is_asked_again(tmp_path):
    pages, statuses = european_pages(DAYS), [503, 429, 200]
    with site(pages | {PAGE: lambda request: request.answer(statuses.pop(0), pages[PAGE])}) as (url, _):
        assert len(march(url, tmp_path)) == 2


@pytest.mark.parametrize("status", [200, 202, 403])
def test_a_bot_check_is_a_failure_and_is_neither_saved_nor_retried(tmp_path, status):
    check = {PAGE: lambda request: request.answer(status, "<html>Are you human?</html>")}
    with site(european_pages(DAYS) | check) as (url, asked), pytest.raises(HemicycleError, match="check for bots"):
        march(url, tmp_path)
    assert (asked.count(PAGE), list(tmp_path.glob("*03-11*"))) == (1, [])


def test_a_large_file_resumes_where_it_broke_off(tmp_path):
    starts = []

    def serve(request):
        starts.append(start := int(request.headers.get("Range", "bytes=0-")[6:-1]))
        request.answer(206 if start else 200, FILE[start : start + 200_000], len(FILE) - start)

    with site({"/file": serve}) as (url, _):
        new_zealand.fetch(str(tmp_path), f"{url}/file", print)
    assert (tmp_path / new_zealand.NAME).read_bytes() == FILE
    assert 0 == starts[0] < starts[1] < starts[2]


@pytest.mark.parametrize(
    ("page", "message"),
    [(FILE[::-1], "MD5"), (lambda request: request.answer(200, "Human?", kind="text/html"), "check for bots")],
    ids=["sum", "page"],
)
def test_the_wrong_file_is_not_saved(tmp_path, page, message):
    with site({"/file": page}) as (url, _), pytest.raises(HemicycleError, match=message):
        new_zealand.fetch(str(tmp_path), f"{url}/file", print)
    assert not any(path.stat().st_size for path in tmp_path.iterdir())
