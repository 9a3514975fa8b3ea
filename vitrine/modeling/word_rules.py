"""Curators' word rules, joined with the shipped defaults."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from vitrine.modeling.models import WordRule

if TYPE_CHECKING:
    from vitrine.modeling.language.sensitive import NeverInferred


def never_inferred_words() -> frozenset[str]:
    from vitrine.modeling.language import fold
    from vitrine.modeling.language.sensitive import DEFAULT_NEVER_INFERRED

    allowed = set(map(fold, WordRule.words(WordRule.Kind.ALLOWED)))
    defaults = (word for word in DEFAULT_NEVER_INFERRED if fold(word) not in allowed)
    return frozenset([*defaults, *WordRule.words(WordRule.Kind.NEVER_INFERRED)])


@lru_cache(maxsize=1)
def never_inferred(curation: int) -> "NeverInferred":
    """The matcher as of the stamp that `versions.state()` gives."""
    return matcher(never_inferred_words())


def matcher(words: Iterable[str]) -> "NeverInferred":
    from vitrine.modeling.language.sensitive import NeverInferred

    return NeverInferred(words)
