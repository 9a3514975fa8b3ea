"""How much each kind of evidence counts: a logistic model, fitted on held-out works and shrunk to shipped values."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from vitrine.modeling.ranking.evidence import Evidence, Sparse

Weights = dict[str, float]

BASE = "base"
# Made by `python -m benchmarks.mixture --defaults`, for collections with and without the encoder.
DEFAULTS_FILE = Path(__file__).with_name("default_weights.json")
DEFAULTS: dict[str, dict[str, Weights]] = json.loads(DEFAULTS_FILE.read_bytes())
# The shipped weights count about as much as a hundred tagged works.
SHRINKAGE = 8.0
MAX_STEPS = 25


class Examples(NamedTuple):
    """Pairs of a work and a tag: the evidence, whether the cataloguer gave the tag, and how much the pair counts."""

    evidence: dict[str, np.ndarray]
    truth: np.ndarray
    counts: np.ndarray


def defaults(encoder: bool) -> dict[str, Weights]:
    return DEFAULTS["encoder" if encoder else "plain"]


def log_odds(weights: Weights, evidence: Evidence, shape: int | tuple[int, ...]) -> np.ndarray:
    total, constant = np.zeros(shape, np.float32), weights[BASE]
    for name, value in evidence.items():
        if not (weight := np.float32(weights.get(name, 0))):
            continue
        if isinstance(value, Sparse):
            total[value.rows] += weight * value.values
        elif np.ndim(value):
            total += weight * value
        else:
            constant += float(weight * value)
    total += constant
    return total


def chance(odds: np.ndarray) -> np.ndarray:
    """The logistic function, several times faster than SciPy's on single precision."""
    odds = np.exp(odds.clip(-30, 30))
    odds /= odds + 1
    return odds


def fit(examples: list[Examples], prior: Weights) -> Weights:
    """Newton's method on the log posterior, with a Gaussian prior centred on `prior`."""
    if not examples:
        return prior
    truth, counts = (np.concatenate([part[column] for part in examples]) for column in (1, 2))
    design = np.array(
        [
            np.concatenate([part.evidence.get(name, np.full(len(part.truth), name == BASE)) for part in examples])
            for name in prior
        ],
        np.float64,
    )
    centre = np.array(list(prior.values()))

    def objective(weights: np.ndarray) -> float:
        fits = log_expit(np.where(truth, 1, -1) * (weights @ design))
        return float(counts @ fits - SHRINKAGE / 2 * ((weights - centre) ** 2).sum())

    weights, best = centre, objective(centre)
    for _ in range(MAX_STEPS):
        chances = expit(weights @ design)
        slope = design @ (counts * (truth - chances)) - SHRINKAGE * (weights - centre)
        curvature = (design * (counts * chances * (1 - chances))) @ design.T + SHRINKAGE * np.eye(len(centre))
        step = np.linalg.solve(curvature, slope)
        while abs(step).max() > 1e-3 and (reached := objective(weights + step)) < best:
            step /= 2
        if abs(step).max() <= 1e-3:
            break
        weights, best = weights + step, reached
    return {name: round(float(weight), 3) for name, weight in zip(prior, weights, strict=True)}
