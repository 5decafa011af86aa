"""The languages that have stop words."""

OWN_LISTS = ["en", "is", "mi", "mt"]  # the others' come from stopwords-iso
LANGUAGES = sorted(
    [*OWN_LISTS, *"bg ca cs da de el es et eu fi fr ga gl hr hu hy it lt lv nl no pl pt ro ru sk sl sv tr uk".split()]
)
