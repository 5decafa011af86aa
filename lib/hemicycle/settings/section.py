"""The base of every section of the settings."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """One table of the settings file. It refuses a key that it does not know, and cannot be changed once made."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
