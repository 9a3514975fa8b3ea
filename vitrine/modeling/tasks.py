"""Modeling's jobs and scheduled checks."""

from functools import partial
from typing import Any

from vitrine.jobs import work
from vitrine.modeling import analysing, training, upkeep
from vitrine.modeling.analyses import ENCODING, REGIONS, WORDS

for kind, queue in {WORDS: "default", REGIONS: "default", ENCODING: "encoding"}.items():
    work.handler(f"analyse_{kind}", queue)(partial(analysing.analyse_batch, kind=kind))


@work.handler(training.KIND, "training")
def refresh(run: work.Run) -> dict[str, Any]:
    result = training.refresh(run)
    upkeep.start_encoding()
    return result


@work.handler("catch_up")
def catch_up(run: work.Run) -> None:
    upkeep.catch_up(run)


@work.handler("encode")
def encode(run: work.Run) -> None:
    analysing.bring_up_to_date(run, [REGIONS, ENCODING])


@work.handler("em_statistics")
def em_statistics(run: work.Run) -> dict[str, Any]:
    from vitrine.modeling import sharding

    return sharding.sum_shard(run)


work.periodic(1)(upkeep.start_catching_up)
work.periodic(5)(upkeep.start_training_if_due)
work.periodic(600)(upkeep.start_encoding)
work.periodic(24 * 3600)(upkeep.drop_outdated_analyses)
