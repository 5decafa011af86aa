"""A polite HTTP client: it says who it is, keeps to two requests a second, and backs off when asked."""

import time
from importlib.metadata import version

import requests
from requests.adapters import HTTPAdapter, Retry

from hemicycle.errors import HemicycleError

PAUSE = 0.5  # seconds between requests
BACKOFF = 2.0  # seconds, doubled at each retry
ATTEMPTS = 5
_TIMEOUT = 60


class Client(requests.Session):
    """A session whose `open` and `read` space their requests. It retries a failed connection or a busy server."""

    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = f"hemicycle/{version('hemicycle')} (research on parliamentary records)"
        retry = Retry(ATTEMPTS - 1, backoff_factor=BACKOFF, status_forcelist=(429, 500, 502, 503, 504))
        for scheme in ("http://", "https://"):
            self.mount(scheme, HTTPAdapter(max_retries=retry))
        self.last = 0.0

    def open(self, url: str, start: int = 0) -> requests.Response | None:
        """The answer, with its body to come from byte `start` if the server can. None if there is no such page."""
        time.sleep(max(0, self.last + PAUSE - time.monotonic()))
        self.last = time.monotonic()
        try:
            headers = {"Range": f"bytes={start}-"} if start else {}
            answer = self.get(url, headers=headers, stream=True, timeout=_TIMEOUT)
        except requests.RequestException as error:
            raise HemicycleError(f"Could not fetch {url}: {error}. Run the command again to resume.") from None
        if answer.status_code == 404:
            return None
        if answer.status_code not in (200, 206):
            raise refusal(url, f"HTTP {answer.status_code}")
        return answer

    def read(self, url: str) -> bytes | None:
        """A whole page. One that breaks off is asked for again."""
        for _ in range(ATTEMPTS):
            answer = self.open(url)
            try:
                return None if answer is None else answer.content
            except requests.RequestException:
                continue
        raise HemicycleError(f"{url} broke off {ATTEMPTS} times. Run the command again to resume.")


def refusal(url: str, got: str) -> HemicycleError:
    """The error to raise when a server sends something other than the record. `got` says what, such as `HTTP 403`."""
    return HemicycleError(
        f"{url} gave {got} in place of the record: an error page or a check for bots. It was not saved. "
        "Try later, or download the files in a browser."
    )
