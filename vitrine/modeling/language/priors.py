"""How likely each sense of a noun is before its neighbours are read, in a catalogue and in other prose."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from vitrine.modeling.language.tagging import Capital, Word
from vitrine.modeling.language.wordnet import NOUN, Sense, Synset, WordNet

# All weights are log odds, added to the log of a sense's count in WordNet's tagged corpus.
PROPER_NOUN = {Capital.NONE: -3.0, Capital.IDLE: -0.5, Capital.TELLING: 2.0}
LISTED = 7.0
# Works show things that can be seen, and figures of myth and scripture more often than their modern namesakes.
DEPICTED = {"animal": 1.2, "artifact": 1.0, "body": 1.0, "food": 0.7, "object": 1.2, "person": 0.7, "plant": 1.2}
LEGENDARY = 2.5
OUT_OF_PLACE = -2.5

# Roughly how much commoner each category of noun is in catalogues than in other prose.
_CATALOGUE_ODDS = {
    **dict.fromkeys(("animal", "artifact", "object", "plant", "shape"), 3.0),
    **dict.fromkeys(("body", "food", "substance"), 1.7),
    **dict.fromkeys(("location", "person", "top"), 0.9),
}
_ABSTRACT_ODDS = 0.35
_LEGENDS = ("mythology", "Testament", "Christianity", "goddess", "god of")
_OUT_OF_PLACE = (
    *("(astrology)", "(astronomy)", "(baseball)", "(chemistry)", "(computer science)", "(football)", "(pathology)"),
    *("constellation", "genus of", "type genus", "street name", "amphetamine", "metallic element", "United States"),
)

Chances = dict[Sense, float]


@cache
def museum_senses() -> dict[str, dict[str, frozenset[str]]]:
    """For each listed noun, its synsets, the usual one first, with the words that call for each."""
    table = {}
    for line in Path(__file__).with_name("museum_senses.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            noun, *entries = line.split()
            pairs = (entry.partition("=") for entry in entries)
            table[noun] = {name: frozenset(cues.split(",")) - {""} for name, _, cues in pairs}
    return table


def listed_senses(form: str, wordnet: WordNet) -> dict[str, frozenset[str]]:
    table = museum_senses()
    return next((table[noun] for noun in (form, *wordnet.lemmas(form, NOUN)) if noun in table), {})


@lru_cache(maxsize=50_000)
def chances(form: str, capital: Capital, museum: bool, wordnet: WordNet) -> Chances:
    """The senses of every lemma that an inflected noun may stand for. The chances sum to one."""
    lemmas = wordnet.lemmas(form, NOUN)
    usual = next(iter(listed_senses(form, wordnet)), None) if museum else None
    scores = {}
    for lemma in lemmas:
        for sense in wordnet.senses(lemma, NOUN):
            synset = wordnet.synset(sense.offset)
            score = math.log(sense.uses + 1 / sense.number)
            if not synset.spelling(lemma).islower():
                score += PROPER_NOUN[capital]
            scores[sense] = score + (_museum_odds(synset, wordnet) if museum else 0)
    if usual and (offset := wordnet.find(usual)):
        # "Virgin" is no lemma of the Madonna's synset, so a listed sense may have to be borrowed.
        own = wordnet.senses(wordnet.synset(offset).words[0].lower(), NOUN)
        sense = next(each for each in (*scores, *own) if each.offset == offset)
        scores[sense] = max(scores.get(sense, 0) + LISTED, max(scores.values()) + LISTED / 2)
    total = sum(map(math.exp, scores.values()))
    return {sense: math.exp(score) / total for sense, score in scores.items()}


def usual_chances(form: str, wordnet: WordNet) -> dict[int, float]:
    """The chance of each synset for a noun that stands alone, as a tag or a query does."""
    by_offset: dict[int, float] = {}
    for sense, chance in chances(form, Capital.IDLE, True, wordnet).items():
        by_offset[sense.offset] = by_offset.get(sense.offset, 0) + chance
    return by_offset


def is_about_art(text: Sequence[Word], wordnet: WordNet) -> bool:
    """Whether a sentence could be from a catalogue, by how many of its nouns are things that can be seen."""
    evidence = 1.0  # When in doubt it is: this is a museum.
    for word in text:
        for museum in (False, True) if word.pos == NOUN else ():
            odds = sum(
                chance * _CATALOGUE_ODDS.get(wordnet.synset(sense.offset).category, _ABSTRACT_ODDS)
                for sense, chance in chances(word.form, word.capital, museum, wordnet).items()
            )
            evidence += math.log(odds) / 2
    return evidence > 0


def _museum_odds(synset: Synset, wordnet: WordNet) -> float:
    definition = synset.definition
    odds = DEPICTED.get(synset.category, 0)
    if any(sign in definition for sign in _LEGENDS):
        return odds + LEGENDARY * (synset.category == "person")
    # A modern namesake is out of place, but not a people whose definition mentions the United States.
    is_exempt = synset.category == "location" or (
        synset.category == "person" and not synset.is_instance and "United States" in definition
    )
    if not is_exempt and any(sign in definition for sign in _OUT_OF_PLACE):
        odds += OUT_OF_PLACE
    return odds
