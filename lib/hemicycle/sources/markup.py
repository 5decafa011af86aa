"""XML and HTML parsed safely, and the text of their elements."""

import re
from typing import TypeAlias

from lxml import etree

from hemicycle.errors import HemicycleError
from hemicycle.sources.files.limits import XML_DEPTH

Element: TypeAlias = etree._Element
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_BLOCKS = [f"{{*}}{tag}" for tag in ("p", "li", "dt", "dd", "td", "th", "caption")]
_SETTINGS = {"no_network": True, "remove_comments": True, "remove_pis": True}
_XML = etree.XMLParser(resolve_entities=False, load_dtd=False, collect_ids=False, **_SETTINGS)
_HTML = etree.HTMLParser(collect_ids=False, **_SETTINGS)
_UNDECLARED_HTML = etree.HTMLParser(collect_ids=False, encoding="utf-8", **_SETTINGS)  # its own default is Latin-1
_OTHER_ENCODING = "If it was saved in another encoding than it declares, set input.encoding"


def parse_xml(data: bytes) -> Element:
    """Parse an XML file, fetching nothing that it refers to.

    Comments and processing instructions are dropped. Entities that a document type declares are neither expanded nor
    fetched: each reads as a space. XML's own five, such as `&amp;`, and numbered characters are read as usual.

    Parameters
    ----------
    data : bytes
        The whole file, in the encoding that it declares, or else UTF-8.

    Returns
    -------
    root : lxml.etree._Element
        The root element.

    Raises
    ------
    HemicycleError
        If the XML is broken, nested over 256 deep, or in another encoding.

    Examples
    --------
    >>> from hemicycle.sources.markup import parse_xml
    >>> root = parse_xml(b'<debate date="2019-01-30"><speech by="Ann Lee">Fish &amp; ships</speech></debate>')
    >>> root.get("date")
    '2019-01-30'
    >>> [(each.get("by"), each.text) for each in root.iter("speech")]
    [('Ann Lee', 'Fish & ships')]
    """
    try:
        root = etree.fromstring(data.lstrip(), _XML)
    except etree.XMLSyntaxError as error:
        cause = f"its XML is nested over {XML_DEPTH} deep" if "depth" in error.msg else "its XML is broken"
        advice = f". {_OTHER_ENCODING}" * (error.code == etree.ErrorTypes.ERR_INVALID_ENCODING)
        raise HemicycleError(f"{cause} ({error.msg}){advice}") from None
    if root.getroottree().docinfo.doctype:
        remove(root, etree.Entity)
    return root


def parse_html(data: bytes) -> Element:
    """The parser mends anything, so a page that was cut short is told by its missing end."""
    if not any(b"</html" in part.replace(b"\0", b"").lower() for part in (data[-512:], data)):
        raise HemicycleError("the page is cut short: it has no </html>")
    parser = _HTML if re.search(rb"(?i)^\xff\xfe|^\xfe\xff|<meta[^>]*charset", data[:8192]) else _UNDECLARED_HTML
    root = etree.fromstring(data, parser)
    if root is None or any("depth" in entry.message for entry in parser.error_log):
        raise HemicycleError(f"the page is empty, or nested over {XML_DEPTH} deep")
    if faults := parser.error_log.filter_types([etree.ErrorTypes.ERR_INVALID_ENCODING]):
        raise HemicycleError(f"line {faults[0].line} has bytes that are no text. {_OTHER_ENCODING}")
    for line_break in root.iter("br"):
        line_break.tail = " " + (line_break.tail or "")
    return root


def remove(root: Element, *tags: object) -> None:
    """Take elements out, keeping the words on either side apart."""
    for element in root.iter(*tags):
        element.tail = " " + (element.tail or "")
    etree.strip_elements(root, *tags, with_tail=False)


def paragraphs_of(speech: Element) -> list[Element]:
    """Its paragraphs, and the items of its lists and tables. One that lies within another is a part of that."""
    blocks = list(speech.iter(*_BLOCKS))
    if not any(map(len, blocks)):
        return blocks
    inner = {each for block in blocks if len(block) for each in block.iterdescendants(*_BLOCKS)}
    for each in inner:
        each.text, each.tail = " " + (each.text or ""), " " + (each.tail or "")
    return [each for each in blocks if each not in inner]


def raw_text(element: Element) -> str:
    """All the text within an element and its descendants, with its white space as it stands."""
    if len(element) == 0:
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def tidy(text: str) -> str:
    """Single spaces between words. Most paragraphs are so already, and the test is far quicker than the cure."""
    text = text.replace("\xa0", " ").strip()
    return " ".join(text.split()) if "  " in text or "\n" in text or "\t" in text else text


def text_of(element: Element | None) -> str:
    """The text of an element and its descendants, on one line, with single spaces between words.

    No space is added where a tag stood, so call it on each paragraph if the source has none between them.

    Parameters
    ----------
    element : lxml.etree._Element or None
        None is allowed, so that the result of `find` needs no check.

    Returns
    -------
    text : str
        Empty for None. What follows the element's closing tag is no part of it.

    Examples
    --------
    >>> from hemicycle.sources.markup import parse_xml, text_of
    >>> speech = parse_xml(b"<speech><p> I beg   to <i>move</i>. </p></speech>")
    >>> text_of(speech.find("p"))
    'I beg to move.'
    >>> text_of(speech.find("heading"))
    ''
    """
    return "" if element is None else tidy(raw_text(element))


def meta_of(page: Element) -> dict[str, str]:
    """The content of each of a page's `meta` tags, by its name in lower case. Of two with one name, the later."""
    return {meta.get("name", "").lower(): meta.get("content", "") for meta in page.iter("meta")}
