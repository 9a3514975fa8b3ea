"""Scores the model on works that it was not trained on, for any collection."""

from vitrine.modeling.evaluation.study import Findings, TooFewWorks, evaluate

__all__ = ["Findings", "TooFewWorks", "evaluate"]
