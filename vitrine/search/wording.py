"""Choosing the words that a picture and each of its regions are shown with."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from vitrine.modeling.corpus import Document
from vitrine.modeling.ranking import annotating
from vitrine.modeling.ranking.knowledge import Knowledge
from vitrine.modeling.ranking.lexicon import EVERYDAY
from vitrine.modeling.ranking.values import tag_key
from vitrine.search.indexing.snapshot import Snapshot
from vitrine.search.results import Guess

WORDS_PER_REGION = 3
# A region's word is shown only if it has this share of the belief.
LEAST_FOR_REGION = 0.08
# Before looking, an everyday word is as likely as a tag that so many works have, and the record's own so much likelier.
EVERYDAY_HOLDERS = 50
OWN_WORD = 10
# True of any part of a picture, and so no help in telling its parts apart.
OF_THE_WHOLE = frozenset(
    ["painting", "drawing", "print", "photograph", "picture", "sketch", "art", "old master", "fragment", "detail"]
)


class Vocabulary(NamedTuple):
    keys: np.ndarray
    priors: np.ndarray
    shipped: frozenset[str]  # Words that come with Vitrine, and so betray nothing about the collection.


class Wording:
    def __init__(self, snapshot: Snapshot, document: Document) -> None:
        assert snapshot.stack.knowledge
        self.snapshot, knowledge = snapshot, snapshot.stack.knowledge
        self.words, self.chances = annotating.word_chances(knowledge, document)
        encoded, derived = bool(knowledge.lexicon and document.encoding is not None), snapshot.layers[0].derived
        if (name := f"vocabulary {encoded}") not in derived:
            derived[name] = _vocabulary(knowledge, self.words, encoded)
        self.vocabulary: Vocabulary = derived[name]
        keys = self.vocabulary.keys
        written = (term.label for term in document.terms if not term.depth and term.field in ("tags", "title"))
        own = np.isin(keys, list(map(tag_key, [*document.tags, *written])))
        rejected = np.isin(keys, list(map(tag_key, document.rejected_tags)))
        self.priors = self.vocabulary.priors * np.where(own, OWN_WORD, 1) * ~rejected

    def of_picture(self, count: int) -> list[Guess]:
        return self._best(self.chances[0] * self.priors, count, 0)

    def of_regions(self) -> list[list[Guess]]:
        """Every region sees something of the whole picture, so a word goes mostly to the one that suits it best."""
        chances = self.chances[1:]
        shares = chances / (chances.max(0, initial=0) + 1e-30)
        beliefs = chances * shares * (self.priors * ~np.isin(self.vocabulary.keys, list(OF_THE_WHOLE)))
        return [self._best(belief, WORDS_PER_REGION, LEAST_FOR_REGION) for belief in beliefs]

    def _best(self, belief: np.ndarray, count: int, least: float) -> list[Guess]:
        belief = belief / (belief.sum() + 1e-30)
        likely = np.flatnonzero(belief > least)
        likely = likely[np.argsort(-belief[likely], kind="stable")]
        # A word that has several senses is said once.
        firsts = likely[np.sort(np.unique(self.vocabulary.keys[likely], return_index=True)[1])]
        guesses = (Guess.of(self.words[column], belief[column]) for column in firsts.tolist())
        return list(islice((guess for guess in guesses if self._may_say(guess.text)), count))

    def _may_say(self, word: str) -> bool:
        if tag_key(word) in self.vocabulary.shipped:
            return not self.snapshot.never.matches(word)
        return self.snapshot.may_say(word)


def _vocabulary(knowledge: Knowledge, words: list[str], encoded: bool) -> Vocabulary:
    """The encoder prefers a rare word to a plain one that is as true, which the priors undo. The tree doesn't."""
    keys, tags, tree = list(map(tag_key, words)), knowledge.tags, knowledge.tree
    if not encoded:
        fit_to_show = set(tree.top_words(np.ones(len(words)), len(words)))
        # With WordNet, a word that has no sense is a name or no noun.
        nouns = np.char.count(np.array(tree.vocabulary, str), ".n.") > 0
        priors = np.array([word in fit_to_show for word in words], float) * (nouns | ~nouns.any())
        return Vocabulary(np.array(keys, str), priors, frozenset())
    shipped = frozenset(map(tag_key, EVERYDAY))
    holders = [tags.holders[tags.columns[key]] if key in tags.columns else 0 for key in keys]
    return Vocabulary(
        np.array(keys, str), np.sqrt(1 + np.add(holders, EVERYDAY_HOLDERS * np.isin(keys, list(shipped)))), shipped
    )
