"""Settings for reading the record."""

import codecs
import datetime as dt
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from hemicycle.periods import span_of
from hemicycle.settings.section import Section

DAY_NUMBERS = {"r": dt.date(1970, 1, 1), "excel": dt.date(1899, 12, 30), "stata": dt.date(1960, 1, 1)}  # their day 0


def _encoding(name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except (LookupError, UnicodeError):
        raise ValueError("give an encoding, such as utf-8 or windows-1250") from None
    return codecs.lookup(name).name


def _delimiter(text: str) -> str:
    if len(text := "\t" if text.lower() in ("tab", r"\t") else text) != 1 or text in '"\r\n':
        raise ValueError('give one character, or "tab"')
    return text


def _date_format(text: str) -> str:
    if text.lower() in DAY_NUMBERS:
        return text.lower()
    dt.datetime.strptime(dt.datetime(2001, 2, 3, tzinfo=dt.UTC).strftime(text), text)
    if "%y" not in text.lower():
        raise ValueError(f"give a format with a year, such as %d/%m/%Y, or one of {', '.join(DAY_NUMBERS)}")
    return text


def days_of(period: str) -> tuple[dt.date, dt.date]:
    """The first and last day of what `speeches.start` or `speeches.end` names."""
    try:
        return span_of(period) or (dt.date.fromisoformat(period),) * 2
    except ValueError:
        raise ValueError("give a day, month, quarter or year, as 2019-03-31, 2019-03, 2019-Q1 or 2019") from None


Period = Annotated[
    str,
    BeforeValidator(lambda value: str(value).removesuffix(" 00:00:00")),
    AfterValidator(lambda period: days_of(period) and period),
]


class Columns(Section):
    """Which column of the user's table holds each field. Usual names are found without it."""

    text: str | None = None
    date: str | None = None
    speech_id: str | None = None
    speaker: str | None = None
    speaker_id: str | None = None
    party: str | None = None
    role: str | None = None
    chair: str | None = None
    term: str | None = None
    debate: str | None = None
    language: str | None = None
    parliament: str | None = None
    house: str | None = None
    sex: str | None = None
    born: str | None = None
    side: str | None = None
    minister: str | None = None


class Input(Section):
    """How the files are read. None leaves it to their content."""

    format: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    date_format: Annotated[str, AfterValidator(_date_format)] | None = None
    delimiter: Annotated[str, AfterValidator(_delimiter)] | None = None
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    join_rows: bool | None = None


class Parties(Section):
    """`aliases` maps a spelling of a party to the name under which it is counted and shown, or to "" for none."""

    aliases: dict[str, str] = {}


class Speeches(Section):
    """Whose turns are modelled, besides members' speeches, and from which days."""

    chair: bool = False
    guests: bool = True
    written: bool = True
    start: Period | None = None
    end: Period | None = None

    @property
    def days(self) -> tuple[dt.date, dt.date]:
        """The first and the last that count."""
        return days_of(self.start)[0] if self.start else dt.date.min, days_of(self.end)[1] if self.end else dt.date.max

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.days[0] > self.days[1]:
            raise ValueError("its start is after its end")
        return self
