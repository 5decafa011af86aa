"""The European Parliament's verbatim report as web pages, one for each agenda item."""

import datetime as dt
import re

from hemicycle.errors import HemicycleError
from hemicycle.sources.formats.ep_labels import is_aside, turn_of
from hemicycle.sources.markup import Element, meta_of, parse_html, text_of, tidy
from hemicycle.sources.turns import Record, Turn

NAME = "ep-html"
VERSION = 2
_PAGE = re.compile(r"CRE-(\d+)-(\d{4}-\d\d-\d\d)(-[A-Z]{3}[-\d]*)?")
_ANCHOR = re.compile(r"\d-\d{3}[-\d]*")
_PHOTO = re.compile(r"mepphoto/0*([1-9]\d*)\.")


def recognises(head: str) -> bool:
    """Whether the page has the Parliament's `sipade-type` mark, or the address of a verbatim report."""
    return "sipade-type" in head or ("<html" in head.lower() and "/doceo/document/CRE-" in head)


def read(data: bytes, name: str) -> Record:
    """The turns of one agenda item, dated by the page's canonical link or else by the file's name.

    Raises HemicycleError if neither names the sitting.
    """
    page = parse_html(data)
    links = [link.get("href", "") for link in page.iter("link") if link.get("rel") == "canonical"]
    address = _PAGE.search(" ".join([*links, name]))
    if not address:
        raise HemicycleError("neither the page nor its name says which sitting it reports")
    date = dt.date.fromisoformat(address[2])
    debate = " - ".join(tidy(meta_of(page).get("title", "")).split(" - ")[1:-1]) or None
    turns = []
    for anchor in page.iter("a"):
        if _ANCHOR.fullmatch(anchor.get("name", "")) and (turn := _turn(anchor.getnext(), date)):
            turn.speech_id = f"CRE-{address[1]}-{date}_{anchor.get('name')}"
            turn.sitting, turn.debate = address[0], debate
            turns.append(turn)
    return Record(turns)


def _turn(block: Element | None, date: dt.date) -> Turn | None:
    """None for a block with no speaker: a heading, a vote or a note."""
    if block is None:
        return None
    paragraphs = [each for each in block.iter("p") if each.get("class") == "contents"]
    spans = paragraphs[0].iter("span") if paragraphs else ()
    label = next((span for span in spans if span.get("class") == "doc_subtitle_level1_bis"), None)
    if label is None:
        return None
    speaker = text_of(label)
    label.clear(keep_tail=True)
    photo = next(block.iter("img"), None)
    member = _PHOTO.search(photo.get("src", "")) if photo is not None else None
    texts = [text_of(paragraphs[0]), *map(_spoken, paragraphs[1:])]
    return turn_of(speaker, texts, member[1] if member else None, date)


def _spoken(paragraph: Element) -> str:
    """Less notes in italics; nothing for a heading, which is all in bold."""
    text = text_of(paragraph)
    for span in paragraph.iterchildren("span"):
        styled = text_of(span)
        if span.get("class") == "bold" and styled.strip(" –−-") == text.strip(" –−-"):
            return ""
        if span.get("class") == "italic" and is_aside(styled):
            text = tidy(text.replace(styled, " "))
    return text
