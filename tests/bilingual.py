"""A simulated parliament in which some members speak a made-up French: real function words around words in cipher."""

import codecs
import re

from hemicycle.demo.themes import SENTENCES

FRAMES = {
    "fr": [
        "Nous devons penser à la {} et à la {} avant toute {}, et cela dès aujourd’hui.",
        "Il ne peut pas y avoir de {} sans la {} et sans ses {}, comme vous le savez.",
        "Que vont-ils donc faire pour la {}, pour la {} et pour la {} qui sont les nôtres ?",
        "Je veux dire que la {} est beaucoup plus qu’une {} ou qu’une {} parmi d’autres.",
        "Chacun sait cela de la {}, mais peu voient la {} qui est derrière la {}.",
        "Donnez-nous d’abord la {}, et ensuite seulement la {} avec toutes ses {}.",
    ],
    "de": ["Wir müssen aber auch über die {} und die {} sowie über jede {} etwas sagen können."] * len(SENTENCES),
}
_PATTERNS = [re.compile(re.escape(sentence).replace(r"\{\}", r"(\w+)")) for sentence in SENTENCES]


def cipher(word):
    """It shares no beginning with the word."""
    return codecs.encode(word, "rot13")


def translated(text, language="fr"):
    for pattern, frame in zip(_PATTERNS, FRAMES[language], strict=True):
        text = pattern.sub(lambda found, frame=frame: frame.format(*map(cipher, found.groups())), text)
    return text


def speaks_french(speeches):
    """One whole party, and a few members of the others."""
    return (speeches["party"] == "Western Party") | speeches["speaker"].isin(["Member 2", "Member 7", "Member 9"])


def bilingual(speeches):
    return speeches.assign(text=speeches["text"].mask(speaks_french(speeches), speeches["text"].map(translated)))
