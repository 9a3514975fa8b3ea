"""The chance that a work matches a query's words, from its record, its group, learned tags and the encoder."""

from vitrine.modeling.ranking.ranker import Ranker

__all__ = ["Ranker"]
