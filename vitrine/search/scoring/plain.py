"""The papers' own ways to rank: equation 3 or 4, or drawing works from the clusters that suit the query."""

from collections.abc import Sequence
from dataclasses import fields
from operator import attrgetter

import numpy as np
from scipy.special import logsumexp

from vitrine.modeling import language
from vitrine.modeling.ranking.concepts import Concept
from vitrine.modeling.tree.membership import Membership
from vitrine.search.indexing.snapshot import Snapshot
from vitrine.search.items import Words
from vitrine.search.results import Reason
from vitrine.search.scoring.findings import Finding


class TreeFinding(Finding):
    """Stands for all of a query's words and regions at once. `listed` has the works that suit them more than most."""

    def __init__(self, snapshot: Snapshot, words: Sequence[Words], regions: Sequence[np.ndarray], sample: bool) -> None:
        assert snapshot.model
        stack, tree, never = snapshot.stack, snapshot.model.tree, snapshot.never
        self.item = Words(" ".join(item.text for item in words))
        terms = [term for item in words if not never.matches(item.text) for term in language.query_terms(item.text)]
        # A word that no public record has must not be found in what the tree remembers of withdrawn ones.
        concepts = {term: Concept(stack, term.label, never) for term in terms if not never.covers(term.key)}
        concepts = {term: concept for term, concept in concepts.items() if len(concept.literal.found.rows)}
        query = tree.query([term.key for term in concepts], np.vstack(regions) if regions else None)

        self.sure = self.listed = np.zeros(stack.size, bool)
        self.presence = self.log_ratio = np.zeros(stack.size, np.float32)
        if not (stack.living and (query.words.nnz or len(query.regions))):
            return
        works = Membership(*(stack.inferred(attrgetter(f"membership.{each.name}")) for each in fields(Membership)))
        scores = tree.model.rank(query, works)
        self.log_ratio = (scores - logsumexp(scores[stack.alive], b=1 / stack.living)).astype(np.float32)
        allowed = (concept.permitted | (concept.literal.chances > 0) for concept in concepts.values())
        self.listed = np.logical_and.reduce([self.log_ratio >= 0, *allowed])
        if sample:
            self.log_ratio = -np.log1p(np.argsort(tree.model.sample(query, works)), dtype=np.float32)

    def reasons(self, rows: np.ndarray) -> list[list[Reason]]:
        assert isinstance(self.item, Words)
        return [[Reason("group", 1.0, self.item.text) if self.item.text else Reason("alike", 1.0)] for _ in rows]
