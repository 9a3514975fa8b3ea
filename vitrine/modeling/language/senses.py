"""Chooses WordNet senses: Barnard and Forsyth's rule of shared hypernyms, weighed against how likely each sense is."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from vitrine.modeling.language import priors
from vitrine.modeling.language.function_words import ENGLISH
from vitrine.modeling.language.spelling import base_form, words
from vitrine.modeling.language.tagging import NAME, Word
from vitrine.modeling.language.wordnet import NOUN, Sense, WordNet

NEIGHBOURS = 6
# Log odds, like the priors; tuned on Senseval-2 and the tuning part of the museum sample.
IS_HYPERNYM = 6.0  # It all but decides among a catalogue's keywords. In other prose it only misleads.
SHARED_HYPERNYMS = 0.75
SHARED_GLOSS = 1.25
_BROADEST = 4  # Synsets with no more ancestors than this, such as "object", are shared by nearly everything.


def choose(text: Sequence[Word], wordnet: WordNet, *, museum: bool = True) -> list[Sense | None]:
    """A sense for each word, or None for a name. Other parts of speech than nouns take their commonest."""
    chosen: list[Sense | None] = []
    nouns = [word for word in text if word.pos == NOUN]
    bases = [set(map(base_form, (word.form, *word.form.split("_")))) for word in text]
    place = 0
    for at, word in enumerate(text):
        if word.pos == NOUN:
            nearby = set().union(*bases[max(0, at - 2 * NEIGHBOURS) : at + 2 * NEIGHBOURS + 1]) - bases[at]
            chosen.append(_likeliest(word, _nearest(nouns, place), nearby, museum, wordnet))
            place += 1
        else:
            chosen.append(_commonest(word, wordnet))
    return chosen


def choose_by_bare_rule(nouns: Sequence[Word], wordnet: WordNet) -> list[Sense]:
    """The rule as published, which knows nothing of how common a sense is; kept for comparison.

    A neighbour that is a hypernym of one sense decides. Otherwise the sense that shares most hypernyms with the six
    nearest nouns wins. WordNet's order settles a tie.
    """

    def senses_of(noun: Word) -> list[Sense]:
        return [sense for lemma in wordnet.lemmas(noun.form, NOUN)[::-1] for sense in wordnet.senses(lemma, NOUN)]

    def support(sense: Sense, neighbours: list[list[Sense]]) -> tuple[bool, int]:
        above = wordnet.ancestors(sense.offset)
        decided = any(above.get(other.offset, 0) > 0 for senses in neighbours for other in senses)
        shared = sum(
            max(len(above.keys() & wordnet.ancestors(other.offset).keys()) for other in senses) for senses in neighbours
        )
        return decided, shared

    chosen = []
    for place, noun in enumerate(nouns):
        neighbours = [senses_of(other) for other in _nearest(nouns, place)]
        chosen.append(max((support(sense, neighbours), -rank, sense) for rank, sense in enumerate(senses_of(noun)))[2])
    return chosen


def _nearest(nouns: Sequence[Word], place: int) -> list[Word]:
    """The nouns nearest to one, less its own repeats, which would support each of its senses alike."""
    around = range(max(0, place - NEIGHBOURS), min(len(nouns), place + NEIGHBOURS + 1))
    own = base_form(nouns[place].form)
    others = (nouns[at] for at in sorted(around, key=lambda at: abs(at - place)))
    return list({other.form: other for other in others if base_form(other.form) != own}.values())[:NEIGHBOURS]


def _commonest(word: Word, wordnet: WordNet) -> Sense | None:
    if word.pos == NAME:
        return None
    by_lemma = (wordnet.senses(lemma, word.pos) for lemma in wordnet.lemmas(word.form, word.pos))
    return max(by_lemma, key=lambda senses: sum(sense.uses for sense in senses))[0]


def _likeliest(noun: Word, neighbours: list[Word], nearby: set[str], museum: bool, wordnet: WordNet) -> Sense:
    chances = priors.chances(noun.form, noun.capital, museum, wordnet)
    if len(chances) == 1:
        return next(iter(chances))
    listed = priors.listed_senses(noun.form, wordnet) if museum else {}
    if called_for := [name for name, cues in listed.items() if cues & nearby]:
        name = max(called_for, key=lambda name: len(listed[name] & nearby))
        return next(sense for sense in chances if wordnet.name(sense.offset) == name)
    kinds = [_kinds(other, museum, wordnet) for other in neighbours]

    def score(sense: Sense) -> float:
        above = wordnet.ancestors(sense.offset).keys()
        is_hypernym = shared = 0.0
        for own, inherited in kinds:
            for kind in above & inherited.keys():
                shared += inherited[kind]
                is_hypernym = max(is_hypernym, inherited[kind] if kind == sense.offset else own[kind])
        return (
            math.log(chances[sense])
            + IS_HYPERNYM * is_hypernym * museum
            + SHARED_HYPERNYMS * math.log1p(shared)
            + SHARED_GLOSS * math.log1p(len(nearby & _signature(sense.offset, wordnet)))
        )

    return max(chances, key=score)


@lru_cache(maxsize=20_000)
def _kinds(noun: Word, museum: bool, wordnet: WordNet) -> tuple[dict[int, float], dict[int, float]]:
    """The chance that a noun means each synset, and the chance that it means something at or below each."""
    own: dict[int, float] = defaultdict(float)
    inherited: dict[int, float] = defaultdict(float)
    for sense, chance in priors.chances(noun.form, noun.capital, museum, wordnet).items():
        for kind in wordnet.ancestors(sense.offset):
            if len(wordnet.ancestors(kind)) > _BROADEST:
                inherited[kind] += chance
                own[kind] += chance * (kind == sense.offset)
    return own, inherited


@lru_cache(maxsize=20_000)
def _signature(offset: int, wordnet: WordNet) -> frozenset[str]:
    """The words of a synset's gloss, and the names of the synsets that it points to."""
    synset = wordnet.synset(offset)
    linked = (word for _, other in synset.pointers for word in wordnet.synset(other).words)
    return frozenset(map(base_form, (*words(synset.gloss), *map(str.lower, (*synset.words, *linked))))) - ENGLISH
