"""New Zealand's House of Representatives in ParlSpeech V2 (Rauh and Schwalbach; doi:10.7910/DVN/L4OAKN)."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import requests

from hemicycle.errors import HemicycleError
from hemicycle.sources.fetching.client import ATTEMPTS, Client, refusal

URL = "https://dataverse.harvard.edu/api/access/datafile/3758791"
NAME, SIZE, MD5 = "Corp_NZHoR_V2.rds", 1_002_250_606, "9fd5ed34476b1a428ba16079b955d8fc"


def fetch(out: str, url: str | None, advance: Callable[[float], None]) -> list[str]:
    """The file gets its name only once its sum is right. Until then it is hidden, and a rerun goes on with it."""
    if "://" in out:
        raise HemicycleError("This download resumes by appending, so --out must be a local folder.")
    target, url = Path(out) / NAME, url or URL
    if target.exists():
        if _md5(target) != MD5:
            raise HemicycleError(f"{target} is not the published file. Move it away, and fetch again.")
        return []
    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(f".{NAME}.part")
    part.touch()
    with Client() as client:
        for _ in range(ATTEMPTS):
            if part.stat().st_size < SIZE:
                with suppress(requests.RequestException):
                    _go_on(client, url, part, advance)
    if part.stat().st_size < SIZE:
        raise HemicycleError(f"{url} broke off {ATTEMPTS} times. Run the command again to resume.")
    if _md5(part) != MD5:
        part.unlink()
        raise HemicycleError(f"What {url} sent does not have the published MD5 sum. It was not saved.")
    part.replace(target)
    return [str(target)]


def _go_on(client: Client, url: str, part: Path, advance: Callable[[float], None]) -> None:
    answer = client.open(url, part.stat().st_size)
    if answer is None or answer.headers.get("Content-Type", "").startswith(("text/", "application/json")):
        raise refusal(url, "HTTP 404" if answer is None else "a page")
    with part.open("ab" if answer.status_code == 206 else "wb") as file:
        for block in answer.iter_content(2**16):
            file.write(block)
            advance(file.tell() / SIZE)
            if file.tell() > SIZE:
                return


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "md5").hexdigest()
