"""What WordNet says of the words that people type. Without it, it knows none."""

from functools import lru_cache

from vitrine.modeling import language
from vitrine.modeling.language.installation import installed
from vitrine.modeling.language.sensitive import NeverInferred
from vitrine.modeling.language.spelling import singular
from vitrine.modeling.language.wordnet import ADJECTIVE, NOUN, VERB

MAX_SYNONYMS = 3


@lru_cache(maxsize=50_000)
def in_dictionary(text: str) -> bool:
    wordnet, form = installed(), "_".join(language.words(text))
    return bool(wordnet and form and any(wordnet.lemmas(form, part) for part in (NOUN, ADJECTIVE, VERB)))


@lru_cache(maxsize=4096)
def widened(text: str, never: NeverInferred) -> tuple[list[tuple[str, float]], list[tuple[str, float]]]:
    """The senses that the text may have, and other words for them, each with its chance."""
    related = language.related(text, never)
    # Records are searched in the singular, where "glasses" would find glass.
    synonyms = [(name, chance) for name, chance in related if ".n." not in name and singular(name) == name]
    return [(name, chance) for name, chance in related if ".n." in name], synonyms[:MAX_SYNONYMS]
