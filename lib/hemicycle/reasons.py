"""Why a turn is left out of the models: each value of `speeches.excluded`, and the setting that changes it."""

REASONS = {
    "duplicate": "a later copy of the sitting replaces it",
    "out_of_range": "its date is outside those asked for (--from, --to)",
    "chair": "spoken from the chair (speeches.chair)",
    "guest": "not by a member (speeches.guests)",
    "written": "a written statement (speeches.written)",
    "empty": "it has no text",
    "no_date": "its date is missing or seems wrong (columns.date, input.date_format, windows.length)",
    "no_term": "it lies in no term (--terms, windows.length)",
    "no_folder": "it is not a text file in a folder (windows.length)",
    "too_short": "it has too few words (text.min_words)",
    "other_language": "it is in another language (text.language, text.other_languages)",
    "no_spaces": "its language has no spaces between words, and needs a segmenter first",
    "no_words": "it has only stop words and rare words (text.min_df)",
    "small_window": "its window has too few speeches (windows.length, windows.min_speeches)",
}
