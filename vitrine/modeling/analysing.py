"""The work of analysis: batches for any number of workers, and setting aside an input that keeps failing."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from vitrine.collection import images
from vitrine.collection.batches import batched
from vitrine.collection.models import Work
from vitrine.jobs import work
from vitrine.jobs.running import PASSING_TROUBLE, reason
from vitrine.modeling import analyses, encoding, versions
from vitrine.modeling.analyses import ENCODING, INPUT_FIELD, REGIONS, WORDS
from vitrine.modeling.models import Analysis
from vitrine.modeling.models.analysis import MAX_ATTEMPTS

INPUTS_PER_JOB = {WORDS: 500, REGIONS: 100, ENCODING: 48}
INPUTS_PER_WRITE = {WORDS: 100, REGIONS: 20, ENCODING: 8}
CRASHED = "Its worker crashed or was killed while analysing it."

log = logging.getLogger(__name__)


def bring_up_to_date(run: work.Run, kinds: Sequence[str], since: int | None = None) -> None:
    """Returns once nothing is missing. Until then it hands out batches, and the job runs again when they end."""
    for kind in kinds:
        inputs = list(analyses.missing(kind, since).order_by().values_list(INPUT_FIELD[kind], flat=True).distinct())
        if not inputs:
            continue
        before, idle_rounds = run.state.get(kind, (None, 0))
        idle_rounds = idle_rounds + 1 if len(inputs) == before else 0
        if idle_rounds >= MAX_ATTEMPTS:
            cause = run.job.children.exclude(error="").values_list("error", flat=True).last()
            raise work.Failure(cause or _("The workers store other analyses: their version or WordNet differs."))
        run.state[kind] = len(inputs), idle_rounds
        stage = {WORDS: _("Reading the words"), REGIONS: _("Finding regions"), ENCODING: _("Encoding pictures")}[kind]
        run.wait_for(stage, [(f"analyse_{kind}", {"inputs": batch}) for batch in batched(inputs, INPUTS_PER_JOB[kind])])


def analyse_batch(run: work.Run, kind: str) -> None:
    if kind == ENCODING:
        encoding.load()
    stored = Analysis.objects.filter(method=analyses.method(kind), input_hash__in=run.params["inputs"])
    settled = set(stored.settled().values_list("input_hash", flat=True))
    inputs = [key for key in run.params["inputs"] if key not in settled]
    # After a crash, inputs go one at a time, so that the next crash names its cause.
    after_crash = run.job.attempts > 1 or stored.filter(data=None).exclude(input_hash__in=settled).exists()
    for done, batch in enumerate(batched(inputs, INPUTS_PER_WRITE[kind])):
        run.progress(kind, done * INPUTS_PER_WRITE[kind], len(inputs))
        if after_crash or not _try_together(kind, batch):
            for key in batch:
                _try_alone(kind, key)


def _try_together(kind: str, inputs: list[str]) -> bool:
    try:
        results = ANALYSERS[kind](inputs)
    except Exception:
        return False
    _store(kind, results)
    return True


def _try_alone(kind: str, key: str) -> None:
    row, _created = Analysis.objects.get_or_create(method=analyses.method(kind), input_hash=key)
    unfinished = Analysis.objects.filter(pk=row.pk, data=None)
    unfinished.update(attempts=F("attempts") + 1, error=CRASHED)
    try:
        results = ANALYSERS[kind]([key])
    except PASSING_TROUBLE as error:
        unfinished.update(error=reason(error))
        raise
    except Exception as error:
        log.exception("The %s of %s can't be analysed.", kind, key)
        unfinished.update(attempts=MAX_ATTEMPTS, error=reason(error))
    else:
        _store(kind, results)


def _store(kind: str, results: dict[str, Any]) -> None:
    method = analyses.method(kind)
    rows = [Analysis(method=method, input_hash=key, data=analyses.pack(kind, results[key])) for key in sorted(results)]
    live = versions.live()
    with transaction.atomic():
        Analysis.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["method", "input_hash"], update_fields=["data", "error"]
        )
        if kind != WORDS and live and live.methods.get(kind) == method:
            # Reported as changed, so that web processes fold these works in again, now with their pictures.
            Work.objects.filter(cover__in=results).update()


def _words(text_hashes: list[str]) -> dict[str, Any]:
    from vitrine.modeling import language

    works = {item.text_hash: item for item in Work.objects.filter(text_hash__in=text_hashes)}
    return {key: language.analyse(item.text_fields()) for key, item in works.items()}


def _regions(image_ids: list[str]) -> dict[str, Any]:
    from vitrine.modeling import regions

    return {key: regions.analyse(images.pixels(key, regions.INPUT_SIZE)) for key in image_ids}


def _encodings(image_ids: list[str]) -> dict[str, Any]:
    from vitrine.modeling import encoder

    cuts = analyses.read(REGIONS, analyses.method(REGIONS), image_ids)
    cuts |= _regions([key for key in image_ids if key not in cuts])
    pixels = [images.pixels(key, encoder.INPUT_SIZE) for key in image_ids]
    return dict(zip(image_ids, encoding.load().describe(pixels, [cuts[key] for key in image_ids]), strict=True))


ANALYSERS: dict[str, Callable[[list[str]], dict[str, Any]]] = {WORDS: _words, REGIONS: _regions, ENCODING: _encodings}
