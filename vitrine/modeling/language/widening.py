"""Soft widening of a word to what else it should find. Kinds need none: a horse's terms already include "animal"."""

from collections import defaultdict

from vitrine.modeling.language.installation import installed
from vitrine.modeling.language.priors import usual_chances
from vitrine.modeling.language.sensitive import NeverInferred, default_never_inferred
from vitrine.modeling.language.spelling import words
from vitrine.modeling.language.wordnet import NOUN, WordNet

LEAST_WEIGHT = 0.05
EVERYDAY_WEIGHT = 0.5  # A steed is a horse, but only some horses are steeds.
_STEPS_TO_EVERYDAY = 3
_EVERYDAY_USES = 5
_BROADEST_EVERYDAY = 9  # In ancestors, itself included: "dog" has more, "animal" and "person" fewer.

Weighted = list[tuple[str, float]]


def related(word: str, never: NeverInferred | None = None) -> Weighted:
    """The synset keys and the other words that `word` may mean, best first, each with the chance that it does."""
    wordnet, never = installed(), never or default_never_inferred()
    if not wordnet or never.matches(word):
        return []
    form = "_".join(words(word))
    weights: dict[str, float] = defaultdict(float)
    for offset, chance in usual_chances(form, wordnet).items():
        for target, share in ((offset, 1.0), (_everyday_name(offset, wordnet), EVERYDAY_WEIGHT)):
            if target is not None and not never.covers(wordnet.name(target)):
                weights[wordnet.name(target)] += chance * share
                for synonym, fit in _synonyms(target, wordnet):
                    weights[synonym] += chance * share * fit
    for lemma in wordnet.lemmas(form, NOUN):
        weights.pop(lemma.replace("_", " "), None)
    return _best(weights, never)


def names_of(key: str, never: NeverInferred | None = None) -> Weighted:
    """The words that people may type for a synset, best first: `related`, read backwards."""
    wordnet, never = installed(), never or default_never_inferred()
    offset = wordnet.find(key) if wordnet else None
    if wordnet is None or offset is None or never.covers(key):
        return []
    weights: dict[str, float] = defaultdict(float, _synonyms(offset, wordnet))
    kinds = [offset] if _is_everyday(offset, wordnet) else []
    for _ in range(_STEPS_TO_EVERYDAY):
        kinds = list(dict.fromkeys(kind for above in kinds for kind in wordnet.synset(above).linked("~")))
        for kind in kinds:
            if _everyday_name(kind, wordnet) == offset:
                for synonym, fit in _synonyms(kind, wordnet):
                    weights[synonym] += EVERYDAY_WEIGHT * fit
    return _best(weights, never)


def _synonyms(offset: int, wordnet: WordNet) -> Weighted:
    """A synset's words, each with the chance that it is used in this sense."""
    lemmas = dict.fromkeys(word.lower() for word in wordnet.synset(offset).words)
    return [(lemma.replace("_", " "), usual_chances(lemma, wordnet)[offset]) for lemma in lemmas]


def _uses(offset: int, wordnet: WordNet) -> int:
    lemma = wordnet.synset(offset).words[0].lower()
    return sum(sense.uses for sense in wordnet.senses(lemma, NOUN) if sense.offset == offset)


def _is_everyday(offset: int, wordnet: WordNet) -> bool:
    return _uses(offset, wordnet) >= _EVERYDAY_USES and len(wordnet.ancestors(offset)) >= _BROADEST_EVERYDAY


def _everyday_name(offset: int, wordnet: WordNet) -> int | None:
    """For a rare word, the near hypernym that its definition calls it: a steed is "a spirited horse"."""
    synset = wordnet.synset(offset)
    if synset.is_instance or _uses(offset, wordnet) >= _EVERYDAY_USES:
        return None
    defined_by = set(words(synset.definition))
    for above, steps in wordnet.ancestors(offset).items():
        named = 0 < steps <= _STEPS_TO_EVERYDAY and wordnet.synset(above).words[0] in defined_by
        if named and _is_everyday(above, wordnet):
            return above
    return None


def _best(weights: dict[str, float], never: NeverInferred) -> Weighted:
    likely = ((name, min(weight, 1.0)) for name, weight in weights.items() if weight >= LEAST_WEIGHT)
    return sorted((pair for pair in likely if not never.covers(pair[0])), key=lambda pair: (-pair[1], pair[0]))
