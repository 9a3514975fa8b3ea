"""Chooses each noun's WordNet sense from its neighbours, how common each sense is, and what museums mean by it."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from vitrine.modeling.language.tagging import Capital, Word
from vitrine.modeling.language.wordnet import NOUN, Sense, WordNet

NEIGHBOURS = 6
CATEGORY_PRIOR = {"artifact": 1.5, "animal": 1.8, "plant": 1.5, "object": 1.5, "person": 0.7, "body": 1.0, "food": 0.7}


@cache
def museum_senses() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("museum_senses.txt").read_text(encoding="utf-8").splitlines()
    return {form: names for form, *names in (line.split() for line in lines if line and not line.startswith("#"))}


@lru_cache(maxsize=50_000)
def prior(form: str, capital: Capital, museum: bool, wordnet: WordNet) -> dict[Sense, float]:
    lemmas = wordnet.lemmas(form, NOUN)
    listed = next((museum_senses()[each] for each in (form, *lemmas) if each in museum_senses()), []) if museum else []
    weights = {}
    for lemma in lemmas:
        for sense in wordnet.senses(lemma, NOUN):
            synset = wordnet.synset(sense.offset)
            score = math.log(sense.uses + 1 / sense.number)
            if not synset.spelling(lemma).islower():
                score += {Capital.NONE: -3, Capital.IDLE: -0.5, Capital.TELLING: 2}[capital]
            if museum:
                score += CATEGORY_PRIOR.get(synset.category, 0)
                if wordnet.name(sense.offset) in listed:
                    score += 8
            weights[sense] = math.exp(score)
    total = sum(weights.values())
    return {sense: weight / total for sense, weight in weights.items()}


def choose(nouns: Sequence[Word], wordnet: WordNet, *, museum: bool = True) -> list[Sense]:
    priors = [prior(noun.form, noun.capital, museum, wordnet) for noun in nouns]
    return [max(each, key=each.__getitem__) for each in priors]


def lemma_of(word: Word, wordnet: WordNet) -> str:
    """The commonest lemma of a verb, adjective or adverb."""
    lemmas = wordnet.lemmas(word.form, word.pos)
    return max(lemmas, key=lambda lemma: sum(sense.uses for sense in wordnet.senses(lemma, word.pos)))
