"""The data frames in R's and Stata's files."""

import io
import warnings
from typing import TYPE_CHECKING, Any

from hemicycle.errors import HemicycleError

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".rds", ".rdata", ".rda", ".dta")


def frames_in(data: bytes, suffix: str) -> list["pd.DataFrame"]:
    """All that the file holds. Raises HemicycleError if it is damaged."""
    import pandas as pd

    try:
        with warnings.catch_warnings(action="ignore"):  # of R classes with no Python twin, such as a tibble
            found = pd.read_stata(io.BytesIO(data)) if suffix == ".dta" else _from_r(data, suffix)
    except Exception as error:  # neither parser has an error type of its own
        raise HemicycleError(f"it is not a whole {suffix} file ({error!r})") from None
    return [each for each in (found.values() if isinstance(found, dict) else [found]) if isinstance(each, pd.DataFrame)]


def _from_r(data: bytes, suffix: str) -> Any:
    import pandas as pd
    import rdata

    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": lambda days, _: pd.to_datetime(days, unit="D")}
    return rdata.conversion.convert(rdata.parser.parse_data(data, extension=suffix), classes)
