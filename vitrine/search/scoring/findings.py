"""What one item of a query says about every work."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from vitrine.modeling.language import fold
from vitrine.modeling.likeness import Evidence
from vitrine.modeling.ranking.phrases import Phrase
from vitrine.modeling.ranking.stack import Stack, joined
from vitrine.search.items import Colour, Item, Picture, Words
from vitrine.search.results import Match, Reason, ReasonKind

# A word is sure from this chance, which leaves out one in a field where the catalogue seldom has it.
SURE_WORD = 0.8
# Even a catalogued word falls short of certainty, so each further one lowers the bar.
SURE_FURTHER_WORD = 0.95
SURE_PICTURE = 0.5
# A negated item removes the works that have it with at least this chance, and only lowers the others.
EXCLUDING = 0.5
LEAST_CHANCE = 1e-30


class Finding:
    """`presence` is the chance that a work has the item, and `log_ratio` is log P(item | work) / P(item)."""

    item: Item
    presence: np.ndarray
    log_ratio: np.ndarray
    sure: np.ndarray

    @property
    def score(self) -> np.ndarray:
        """Its part of the query's score. A weight is an exponent, and a negation asks for the item's absence."""
        own = np.log1p(np.float32(-0.999) * self.presence) if self.item.negated else self.log_ratio
        return own if self.item.weight == 1 else np.float32(self.item.weight) * own

    @property
    def excluded(self) -> np.ndarray:
        return self.presence >= EXCLUDING

    def reasons(self, rows: np.ndarray) -> list[list[Reason]]:
        raise NotImplementedError

    def match(self, row: int) -> Match | None:
        return None


class WordFinding(Finding):
    item: Words

    def __init__(self, item: Words, phrase: Phrase) -> None:
        self.item, self.phrase, self.presence = item, phrase, phrase.presence

    @cached_property
    def log_ratio(self) -> np.ndarray:  # type: ignore[override]
        stack = self.phrase.stack
        usual = float(self.presence @ stack.alive.astype(np.float32)) / max(stack.living, 1)
        return np.log(np.maximum(self.presence, LEAST_CHANCE)) - np.float32(np.log(usual + LEAST_CHANCE))

    @cached_property
    def sure(self) -> np.ndarray:  # type: ignore[override]
        return self.presence >= SURE_WORD * SURE_FURTHER_WORD ** (self.phrase.size - 1)

    @property
    def excluded(self) -> np.ndarray:
        """A record that has the words is out, in whichever field they stand. A guessed correction removes nothing."""
        terms = self.phrase.terms
        if any(term.stand_in and term.concept.text in self.phrase.corrections.values() for term in terms):
            return np.zeros(len(self.presence), bool)
        written = np.logical_and.reduce([term.concept.literal.chances > 0 for term in terms]) if terms else False
        whole = self.phrase.whole.literal.chances > 0 if self.phrase.whole else False
        return super().excluded | written | whole

    def reasons(self, rows: np.ndarray) -> list[list[Reason]]:
        return [[self._respelled(Reason.of(cause)) for cause in causes] for causes in self.phrase.causes(rows)]

    def _respelled(self, reason: Reason) -> Reason:
        """A typo's correction is in the record itself, and not merely related to the typo."""
        if reason.kind == "related" and self.phrase.corrections.get(fold(reason.asked)) == reason.found:
            return replace(reason, kind="catalogued", asked=reason.found)
        return reason

    def match(self, row: int) -> Match | None:
        found = self.phrase.region(row)
        return found and Match.of(*found)


class PictureFinding(Finding):
    """A region, a box, a whole picture or a colour. `parts` has each layer's evidence."""

    def __init__(self, item: Item, stack: Stack, parts: list[Evidence]) -> None:
        self.item, self.stack = item, stack
        self._take(parts)

    @property
    def is_pruned(self) -> bool:
        return self.parts[0].exact is not None

    def sharpen(self, rows: np.ndarray) -> None:
        """Scores these rows exactly. Only a training's layer is large enough to be pruned."""
        trained, *later = self.parts
        self._take([trained.sharpened(rows[rows < len(trained.presence)]), *later])

    def _take(self, parts: list[Evidence]) -> None:
        self.parts = parts
        self.presence = joined([part.presence for part in parts])
        self.log_ratio = joined([part.log_ratio for part in parts])
        self.sure = self.presence >= SURE_PICTURE

    def reasons(self, rows: np.ndarray) -> list[list[Reason]]:
        kinds: dict[type, ReasonKind] = {Colour: "colour", Picture: "look"}
        reason = Reason(kinds.get(type(self.item), "region"), 1.0)
        return [[reason] if self._fits(row) else [] for row in rows.tolist()]

    def match(self, row: int) -> Match | None:
        number, place = self.stack.locate(row)
        found = self.parts[number].match(place) if self._fits(row) else None
        # A whole picture is like another as a whole, unless it is a detail of it.
        if found is None or (isinstance(self.item, Picture) and not found.copy):
            return None
        return Match.of(found.region, found.box)

    def _fits(self, row: int) -> bool:
        return bool(self.log_ratio[row] > 0 or self.sure[row])
