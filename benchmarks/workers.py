"""One worker against two, on a throwaway PostgreSQL and Redis: analysis, and a pass of EM.

    python -m benchmarks.workers [CATALOGUE] [--works 1600] [--em-works 132000]

Workers have one thread and a folder of their own. For EM the analysed works are repeated, each copy with noise on its
regions and some words of another work; the trainer counts as the first worker.
"""

import argparse
import csv
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

import django

from tests.services import Installation, Postgres, Redis, wait_until

MUSEUM = Path(__file__).parents[2] / "shared/data/museum/catalogue.csv"
PASSES = 3


class FirstPass(Exception):
    """Carries the arguments of the first pass that tries each work against every cluster."""


def excerpt(catalogue: Path, count: int, path: Path) -> Path:
    with catalogue.open(newline="") as source, path.open("w", newline="") as target:
        rows = list(reader := csv.DictReader(source))
        writer = csv.DictWriter(target, reader.fieldnames)
        writer.writeheader()
        for row in rows[:: max(1, len(rows) // count)][:count]:
            writer.writerow(row | {"image": catalogue.resolve().parent / row["image"]})
    return path


@contextmanager
def workers(folder: Path, count: int) -> Iterator[None]:
    from vitrine.jobs import status

    with ExitStack() as stack:
        for number in range(count):
            machine = Installation(folder / f"worker-{number}", DATABASE_URL=os.environ["DATABASE_URL"])
            stack.enter_context(closing(machine)).start("worker", "default", "--processes", "1")
        wait_until(lambda: len(status.workers()) == count, "the workers")
        yield


def analyse() -> float:
    from vitrine.jobs import work
    from vitrine.jobs.models import Job
    from vitrine.modeling import analyses
    from vitrine.modeling.analysing import INPUTS_PER_JOB
    from vitrine.modeling.models import Analysis

    Analysis.objects.all().delete()
    started = time.perf_counter()
    for kind in (analyses.WORDS, analyses.REGIONS):
        inputs = list(set(analyses.missing(kind).values_list(analyses.INPUT_FIELD[kind], flat=True)))
        for first in range(0, len(inputs), INPUTS_PER_JOB[kind]):
            work.enqueue(f"analyse_{kind}", {"inputs": inputs[first : first + INPUTS_PER_JOB[kind]]})
    while Job.objects.active().exists():
        time.sleep(0.2)
    assert not analyses.missing(analyses.REGIONS).exists()
    return time.perf_counter() - started


def first_pass(size: int) -> tuple:
    import numpy as np

    from vitrine.collection.models import Work
    from vitrine.modeling import analyses, training
    from vitrine.modeling.tree import Tree, TreeOptions, shard_statistics

    real, rng = (
        analyses.documents(Work.objects.with_public_image(), training.current_methods()),
        np.random.default_rng(0),
    )

    def copy(number):
        own, other = real[number % len(real)], real[rng.integers(len(real))]
        features = own.regions["features"]
        noisy = (features * rng.normal(1, 0.1, features.shape)).astype(features.dtype)
        return replace(own, id=number, terms=[*own.terms, *other.terms[:5]], regions={**own.regions, "features": noisy})

    def stop_at_full_pass(request, shards):
        if "candidates" not in request:
            raise FirstPass(request, shards)
        return [shard_statistics(request, *shards)]

    try:
        Tree.fit(list(map(copy, range(size))), TreeOptions(scaling="none"), map_shards=stop_at_full_pass)
    except FirstPass as reached:
        return reached.args
    raise AssertionError("Training made no full pass.")


def em(request: dict, shards: list) -> tuple[float, float, list[dict]]:
    """The median seconds and the trainer's CPU seconds for a pass, and its last results."""
    from vitrine.jobs import lifecycle, work
    from vitrine.jobs.models import Job
    from vitrine.modeling import sharding, training

    job = lifecycle.claim(Job.objects.filter(pk=training.start().pk), "benchmark")
    map_shards, walls, cpus = sharding.mapper(work.Run(job), 10**9), [], []
    for number in range(1 + PASSES):  # the first also sends the shards
        # A request that was seen before would come from the workers' caches.
        fresh = request | {"parameters.words": request["parameters.words"] * (1 - number * 1e-6)}
        wall, cpu = time.perf_counter(), time.process_time()
        results = list(map_shards(fresh, shards))
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    work.cancel(job)
    return statistics.median(walls[1:]), statistics.median(cpus[1:]), results


def megabytes(bundle: dict) -> str:
    return f"{sum(getattr(value, 'nbytes', 0) for value in bundle.values()) / 1e6:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalogue", type=Path, nargs="?", default=MUSEUM)
    parser.add_argument("--works", type=int, default=1600)
    parser.add_argument("--em-works", type=int, default=132_000, help="(default: four full shards)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, closing(Postgres()) as postgres, closing(Redis()) as redis:
        folder = Path(name)
        os.environ.update(DATABASE_URL=postgres.url(), REDIS_URL=redis.url, VITRINE_HOME=name, VITRINE_ENCODER="none")
        os.environ.update(DJANGO_SETTINGS_MODULE="vitrine.settings", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        django.setup()
        catalogue = excerpt(options.catalogue, options.works, folder / "catalogue.csv")
        Installation(folder, DATABASE_URL=postgres.url()).run("import_works", catalogue)
        for count in (1, 2):
            with workers(folder, count):
                print(f"Words and regions, {count} worker(s): {options.works / analyse():.1f} works/s", flush=True)
        request, shards = first_pass(options.em_works)
        for count in (1, 2):
            with workers(folder, count - 1):
                seconds, cpu, results = em(request, shards)
            likelihood = sum(result["log_likelihood"][0] for result in results)
            print(
                f"A pass of EM over {options.em_works:,} works, {count} worker(s): {seconds:.2f} s, "
                f"of which the trainer computes for {cpu:.2f} s; log likelihood {likelihood:.3f}",
                flush=True,
            )
        print(f"A pass sends each worker {megabytes(request)}, and it returns {megabytes(results[-1])}.")
        print(f"Each of the {len(shards)} shards is sent once, and is up to {megabytes(shards[0])}.")


if __name__ == "__main__":
    main()
