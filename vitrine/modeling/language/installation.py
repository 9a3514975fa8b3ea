"""Where WordNet is on this machine, and how to get it where it isn't."""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from vitrine.modeling.language.wordnet import FILES, WordNet

DEBIAN_FOLDER = Path("/usr/share/wordnet")
HOW_TO_ADD = (
    "WordNet is not installed, so words are used without senses or synonyms. On Debian or Ubuntu, install the packages "
    "wordnet-base and wordnet-sense-index; elsewhere, run `vitrine up` once while online. Then restart Vitrine."
)


class WordNetStatus(NamedTuple):
    available: bool
    message: str


def _nltk_folders() -> list[Path]:
    """Where NLTK keeps a user's data. Asking NLTK itself would take seconds, most of them importing SciPy."""
    named = [Path(folder) for folder in os.environ.get("NLTK_DATA", "").split(os.pathsep) if folder]
    return [folder / "corpora" / "wordnet" for folder in (*named, Path.home() / "nltk_data")]


@cache
def installed() -> WordNet | None:
    """Debian's WordNet, else NLTK's copy, else None."""
    for folder in (DEBIAN_FOLDER, *_nltk_folders()):
        if all((folder / name).is_file() for name in FILES):
            return WordNet(folder)
    return None


def wordnet_status() -> WordNetStatus:
    wordnet = installed()
    return WordNetStatus(True, f"WordNet 3.0, from {wordnet.folder}") if wordnet else WordNetStatus(False, HOW_TO_ADD)


def fetch_wordnet() -> WordNetStatus:
    """Downloads NLTK's copy (11 MB) unless WordNet is here already. A failure is a status, not an error."""
    if not installed():
        import nltk

        try:
            nltk.download("wordnet", str(_nltk_folders()[0].parents[1]), quiet=True, raise_on_error=True, extract=True)
        except (OSError, ValueError) as error:
            return WordNetStatus(False, f"{HOW_TO_ADD} Fetching it failed: {error}")
        installed.cache_clear()
    return wordnet_status()
