"""A stand-in for the parliaments' sites, on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from samples import ep_page


@contextmanager
def site(pages):
    """`pages` maps a path to its text or bytes, or to a function that answers by itself. Yields the URL and a log."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            page = pages.get(self.path)
            if callable(page):
                page(self)
            else:
                self.answer(404 if page is None else 200, page or "")

        def answer(self, status, body, length=None, kind="application/octet-stream"):
            body = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            self.send_header("Content-Length", str(length or len(body)))
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def european_pages(days):
    """A calendar, and for each day of term 6 a table of contents and a page with its (photo, label, text) turns."""
    calendar = [dict(zip(("year", "month", "day"), day.split("-"), strict=True)) for day in days]
    pages = {"/plenary/en/ajax/getSessionCalendar.html?family=CRE&termId=6": json.dumps({"sessionCalendar": calendar})}
    for day, turns in days.items():
        pages[f"/doceo/document/CRE-6-{day}-TOC_EN.html"] = f'<a href="CRE-6-{day}-ITM-001_EN.html">'
        pages[f"/doceo/document/CRE-6-{day}-ITM-001_EN.html"] = ep_page(turns, day)
    return pages
