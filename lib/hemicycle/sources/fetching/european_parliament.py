"""The European Parliament's verbatim reports, by date."""

import datetime as dt
import hashlib
import json
import re
from collections.abc import Callable

from hemicycle.errors import HemicycleError
from hemicycle.folder import Folder
from hemicycle.sources.fetching.client import Client, refusal
from hemicycle.sources.formats import ep_html, ep_xml
from hemicycle.sources.formats.ep_labels import term_of
from hemicycle.sources.reading import head_of, read_record

SITE = "https://www.europarl.europa.eu"
_SUMS = ".sums"  # a file's SHA-256 is written after it, so one without its sum is fetched again


def fetch(
    out: str, start: str | None, end: str | None, xml: bool, site: str | None, advance: Callable[[float], None]
) -> list[str]:
    """Returns the files that were saved. A day whose report is not out yet is left for a later run."""
    if start is None:
        raise HemicycleError("Give the first day to fetch, as --from 2024-01-31.")
    try:
        first, last = dt.date.fromisoformat(start), dt.date.fromisoformat(end) if end else dt.date.today()
    except ValueError as error:
        raise HemicycleError(f"--from and --to take dates such as 2024-01-31 ({error}).") from None
    if first > last:
        raise HemicycleError(f"--from {first} is after --to {last}.")
    folder, site, saved = Folder(out), (site or SITE).rstrip("/"), []
    with Client() as client:
        terms = range(max(int(term_of(first)), 1), int(term_of(last)) + 1)
        days = sorted({day for term in terms for day in _sitting_days(client, site, term) if first <= day <= last})
        for number, day in enumerate(days):
            stem = f"CRE-{term_of(day)}-{day}"
            for name in [f"{stem}_EN.xml"] if xml else _pages(client, site, stem):
                if not _is_whole(folder, name) and _save(client, f"{site}/doceo/document/{name}", folder, name):
                    saved.append(folder.locate(name))
            advance((number + 1) / len(days))
    return saved


def _sitting_days(client: Client, site: str, term: int) -> list[dt.date]:
    url = f"{site}/plenary/en/ajax/getSessionCalendar.html?family=CRE&termId={term}"
    try:
        days = json.loads(client.read(url) or b"")["sessionCalendar"]
        return [dt.date(int(day["year"]), int(day["month"]), int(day["day"])) for day in days]
    except (ValueError, KeyError, TypeError):
        raise refusal(url, "no calendar") from None


def _pages(client: Client, site: str, stem: str) -> list[str]:
    """Only names are taken from the contents page, so that it cannot send us to another site or folder."""
    url = f"{site}/doceo/document/{stem}-TOC_EN.html"
    if (contents := client.read(url)) is None:
        return []
    names = sorted({name.decode() for name in re.findall(rf"{stem}-(?:ITM|ANN)-[-\d]+_EN\.html".encode(), contents)})
    if not names:
        raise refusal(url, "no table of contents")
    return names


def _is_whole(folder: Folder, name: str) -> bool:
    known = folder.get_or_empty(f"{_SUMS}/{name}")
    return bool(known) and known.decode() == hashlib.sha256(folder.get_or_empty(name)).hexdigest()


def _save(client: Client, url: str, folder: Folder, name: str) -> bool:
    data, reader = client.read(url), ep_xml if name.endswith(".xml") else ep_html
    if data is None:
        if reader is ep_xml:
            return False
        raise refusal(url, "HTTP 404")
    try:
        if not reader.recognises(head_of(data)):
            raise HemicycleError("another page")
        read_record(reader, data, name)
    except HemicycleError as error:
        raise refusal(url, f"something else ({error})") from None
    folder.put(name, data)
    folder.put(f"{_SUMS}/{name}", hashlib.sha256(data).hexdigest().encode())
    return True
