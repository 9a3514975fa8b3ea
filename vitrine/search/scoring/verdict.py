"""A whole query's judgement of every work: its score, whether it is listed, and whether it is sure."""

from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from types import MappingProxyType

import numpy as np
from django.utils.translation import gettext as _

from vitrine.modeling.ranking.phrases import Reader
from vitrine.modeling.ranking.records import forms_of, is_content
from vitrine.modeling.vectors import leading
from vitrine.search.indexing.snapshot import Snapshot
from vitrine.search.items import Colour, Item, Region, Words
from vitrine.search.looks import Look
from vitrine.search.results import Hit
from vitrine.search.scoring import examples
from vitrine.search.scoring.findings import Finding, PictureFinding, WordFinding
from vitrine.search.scoring.plain import TreeFinding

SHARPENED = 3000
SCORE_STEPS = 100_000
SCORE_RANGE = 2000


class Verdict:
    """`given` has the looks of pictures that are in neither the collection nor the uploads."""

    def __init__(
        self,
        snapshot: Snapshot,
        items: Sequence[Item],
        method: str = "mixture",
        given: Mapping[Item, Look] = MappingProxyType({}),
    ) -> None:
        self.snapshot, self.stack, self._given = snapshot, snapshot.stack, given
        self._reader = Reader(self.stack, snapshot.never, snapshot.encoding.texts)
        self._left_out: list[str] = []
        self.findings: list[Finding] = []
        self.asks_for_something = any(not item.negated for item in items)
        # Beside anything else that is asked for, a stray "the" asks for nothing.
        if any(not (item.negated or _is_filler(item)) for item in items):
            items = [item for item in items if not _is_filler(item)]
        if method != "mixture" and snapshot.model:
            items = self._judge_by_tree(items, sample=method == "sample")
        for item in sorted(items, key=lambda item: item.negated):
            try:
                self.findings.append(self._judge(item))
            except examples.Unusable as reason:
                self._left_out.append(str(reason))
        self.wanted = [finding for finding in self.findings if not finding.item.negated]
        if len(self.findings) > 1:
            self.sharpen(self.stack.alive)
        self.listed, self.partial = self._listing()

    def sharpen(self, among: np.ndarray) -> None:
        """In a large collection a picture scores only its likest works exactly: add the best that pass this mask."""
        if pruned := [each for each in self.findings if isinstance(each, PictureFinding) and each.is_pruned]:
            rows = np.flatnonzero(among)
            rows = np.sort(rows[leading(self.scores[rows], SHARPENED)])
            for finding in pruned:
                finding.sharpen(rows)
            del self.scores

    @property
    def notices(self) -> list[str]:
        return self.omissions + [_("No work matches every part of this search. These come closest.")] * self.partial

    @property
    def omissions(self) -> list[str]:
        """What the scores were worked out without."""
        states = (
            (self.snapshot.behind, _("Some works were added or changed a moment ago, and can't be found yet.")),
            (
                self.snapshot.encoding.failed,
                _("Part of the search did not answer in time: there may be more to find."),
            ),
        )
        return [*dict.fromkeys(self._left_out), *(notice for holds, notice in states if holds)]

    @property
    def typed(self) -> dict[Words, list[str]]:
        """The words and compounds of each item of text. A quotation or a negation counts as one."""
        found = (finding for finding in self.findings if isinstance(finding, WordFinding))
        return {
            each.item: [term.typed for term in each.phrase.terms if not each.item.negated] or [each.item.text]
            for each in found
        }

    @property
    def corrections(self) -> dict[str, str]:
        """Folded words and their likely spellings. One that makes sense as typed has none, unless nothing is found."""
        phrases = [finding.phrase for finding in self.findings if isinstance(finding, WordFinding)]
        used = {term.concept.text for phrase in phrases for term in phrase.terms if term.stand_in}
        fixes = {typed: fix for phrase in phrases for typed, fix in phrase.corrections.items()}
        return {typed: fix for typed, fix in fixes.items() if fix in used or not self.listed.any()}

    @cached_property
    def scores(self) -> np.ndarray:
        return sum((finding.score for finding in self.findings), np.zeros(self.stack.size, np.float32))

    @cached_property
    def sure(self) -> np.ndarray:
        return reduce(np.logical_and, (finding.sure for finding in self.wanted), self.listed)

    def best(self, rows: np.ndarray, count: int | None = None, *, sure_first: bool = True) -> np.ndarray:
        """The first of these rows, in order. Equal scores go by primary key, so every process pages alike."""
        steps = np.rint(self.scores[rows].clip(-SCORE_RANGE, SCORE_RANGE) * np.float64(SCORE_STEPS)).astype(np.int64)
        if sure_first:
            steps += self.sure[rows] * (2 * SCORE_RANGE * SCORE_STEPS)
        keys = self.stack.ids[rows] - (steps << 32)
        chosen = np.argpartition(keys, count)[:count] if count is not None and count < len(rows) else slice(None)
        return rows[chosen][np.argsort(keys[chosen])]

    def hits(self, rows: np.ndarray) -> list[Hit]:
        if not len(rows):
            return []
        works, reasons = self.snapshot.works(rows), [finding.reasons(rows) for finding in self.wanted]
        # A picture's match says more than a word's.
        pointers = sorted(self.wanted, key=lambda finding: isinstance(finding, WordFinding))
        hits = []
        for place, row in enumerate(rows.tolist()):
            if work := works.get(row):
                why = tuple(dict.fromkeys(reason for each in reasons for reason in each[place]))
                matches = (finding.match(row) for finding in pointers if work.has_public_image)
                score = round(float(self.scores[row]), 5)
                hits.append(Hit(work, score, bool(self.sure[row]), why, next(filter(None, matches), None)))
        return hits

    def _judge(self, item: Item) -> Finding:
        if isinstance(item, Words):
            return WordFinding(item, (self._reader.quotation if item.exact else self._reader.phrase)(item.text))
        return examples.judge(self.snapshot, item, self._given.get(item))

    def _judge_by_tree(self, items: Sequence[Item], *, sample: bool) -> list[Item]:
        """Returns the items that the papers have no place for: negations, quotations and colours."""
        words, regions, others = [], [], []
        for item in items:
            if item.negated or isinstance(item, Colour) or (isinstance(item, Words) and item.exact):
                others.append(item)
            elif isinstance(item, Words):
                words.append(item)
            else:
                try:
                    features = (self._given.get(item) or examples.look_of(self.snapshot, item)).regions["features"]
                    regions.append(features[[item.number]] if isinstance(item, Region) else features)
                except examples.Unusable as reason:
                    self._left_out.append(str(reason))
        if words or regions:
            self.findings.append(TreeFinding(self.snapshot, words, regions, sample))
        return others

    def _listing(self) -> tuple[np.ndarray, bool]:
        """The works that are likely to have every item or, failing that, most of them; and whether it failed."""
        allowed = self.stack.alive & (bool(self.wanted) or not self.asks_for_something)
        loose, pictures, quotations = [], [], 0
        for finding in self.findings:
            if finding.item.negated:
                allowed &= ~finding.excluded
            elif isinstance(finding, TreeFinding):
                allowed &= finding.listed
            elif isinstance(finding, PictureFinding):
                pictures.append(finding)
            elif isinstance(finding, WordFinding) and finding.item.exact:
                allowed &= finding.phrase.matched > 0
                quotations += 1
            elif isinstance(finding, WordFinding):
                loose.append(finding.phrase)

        terms = sum(phrase.size for phrase in loose)
        matched = sum((phrase.matched for phrase in loose), np.zeros(self.stack.size, np.uint8)) * allowed
        most = int(matched.max(initial=0))
        is_near = 2 * most + quotations > terms or (most > 0 and any(phrase.is_description for phrase in loose))
        if not allowed.any() or (most < terms and not is_near):
            return np.zeros_like(allowed), False
        listed = allowed & (matched == most)
        if not pictures:
            return listed, most < terms
        alike = listed & np.logical_or(
            sum(finding.score for finding in pictures) > 0, np.logical_and.reduce([each.sure for each in pictures])
        )
        if alike.any() or len(pictures) == len(self.wanted):
            return alike, most < terms
        return listed, bool(listed.any())


def _is_filler(item: Item) -> bool:
    return isinstance(item, Words) and not (item.exact or item.negated or any(map(is_content, forms_of(item.text))))
