"""A pass of EM as two steps that can run on different machines: sum a shard's statistics, then add the sums."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from vitrine.modeling.bundle import Bundle, nest, unnest
from vitrine.modeling.tree.expectation import expectations
from vitrine.modeling.tree.observations import Observations
from vitrine.modeling.tree.parameters import Parameters, Statistics
from vitrine.modeling.tree.settings import Settings

SHARD_WORKS = 2**15

# Given a request and the shards, yields `shard_statistics(request, *run)` for runs of consecutive shards, in order.
MapShards = Callable[[Bundle, Sequence[Bundle]], Iterable[Bundle]]


def shard_statistics(request: Bundle, *shards: Bundle) -> Bundle:
    """The expected counts of some shards together, and their works' clusters. It needs nothing but its arguments."""
    parameters, settings = Parameters.from_bundle(unnest("parameters", request)), Settings(**request["settings"])
    totals, best = Statistics.zeros(parameters), []
    for shard in shards:
        works = Observations.from_bundle(shard)
        candidates = request["candidates"][shard["first"] :][: len(works)] if "candidates" in request else None
        best.append(np.empty(len(works), np.int32))
        for rows, expectation in expectations(parameters, settings, works, candidates):
            expectation.add_to(totals)
            best[-1][rows] = expectation.best
    return totals.to_bundle() | {"best": np.concatenate(best)}


def map_here(request: Bundle, shards: Sequence[Bundle]) -> Iterable[Bundle]:
    return [shard_statistics(request, *shards)]


class Step(NamedTuple):
    """The new parameters; and under the old ones, the mean log likelihood and each work's likeliest cluster."""

    parameters: Parameters
    log_likelihood: float
    best: np.ndarray


class Shards:
    def __init__(self, works: Observations, settings: Settings, map_shards: MapShards = map_here) -> None:
        self.size, self.settings, self.map_shards = len(works), settings, map_shards
        firsts = range(0, len(works), SHARD_WORKS)
        self.bundles = [works[first : first + SHARD_WORKS].to_bundle() | {"first": first} for first in firsts]

    def step(self, parameters: Parameters, candidates: np.ndarray | None = None) -> Step:
        """One pass of EM. `candidates` (works, k) limits each work's clusters."""
        request = nest("parameters", parameters.to_bundle()) | {"settings": self.settings.get_params()}
        if candidates is not None:
            request["candidates"] = candidates
        totals, best = Statistics.zeros(parameters), []
        for result in self.map_shards(request, self.bundles):
            totals.add(result)
            best.append(np.array(result["best"]))
        if (summed := sum(map(len, best))) != self.size:
            raise ValueError(f"A pass over {self.size} works came back with the sums of {summed}.")
        maximised = parameters.maximised(totals, self.settings.smoothing)
        return Step(maximised, float(totals.log_likelihood[0]) / self.size, np.concatenate(best))
