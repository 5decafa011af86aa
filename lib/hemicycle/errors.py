"""The errors that are shown to users without a traceback."""


class HemicycleError(Exception):
    """Something that the user can put right. The message names the file, row or setting.

    Examples
    --------
    >>> import hemicycle
    >>> try:
    ...     hemicycle.load("nowhere")
    ... except hemicycle.HemicycleError as error:
    ...     print(error)
    nowhere is not a study. Make one with: hemicycle run INPUT --out nowhere
    """


class SettingNeededError(HemicycleError):
    """Input that can be read in two ways. Unlike a corrupt file, it stops the run until a setting decides."""


class DamagedError(HemicycleError):
    """A file of the study is not as it was written."""
