"""One score for each work: log P(Q|D) is the sum over a query's items, each times its weight."""

from vitrine.search.scoring.verdict import Verdict

__all__ = ["Verdict"]
