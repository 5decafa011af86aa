"""The errors that are shown to users without a traceback."""


class HemicycleError(Exception):
    """Something that the user can put right. The message names the file, row or setting."""


class SettingNeededError(HemicycleError):
    """Input that can be read in two ways. Unlike a corrupt file, it stops the run until a setting decides."""
