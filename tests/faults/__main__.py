import argparse
import os
import random
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

import django

from tests.services import Postgres, Redis, free_port

parser = argparse.ArgumentParser(prog="python -m tests.faults", description="Runs random faults on a drawn collection.")
parser.add_argument("--count", type=int, default=100)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--embedded", action="store_true", help="use SQLite and no Redis")
parser.add_argument("--only", nargs="+", metavar="FAULT@PHASE", help="these faults, instead of random ones")
options = parser.parse_args()

with ExitStack() as stack:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="vitrine-faults-")))
    postgres = None if options.embedded else stack.enter_context(closing(Postgres()))
    redis = None if options.embedded else stack.enter_context(closing(Redis()))
    for name in [name for name in os.environ if name.startswith("VITRINE_")]:
        del os.environ[name]
    os.environ.update(
        DJANGO_SETTINGS_MODULE="vitrine.settings",
        DATABASE_URL=postgres.new_database() if postgres else "",
        REDIS_URL=redis.url if redis else "",
        VITRINE_HOME=str(folder / "home"),
        VITRINE_BIND=f"127.0.0.1:{free_port()}",
        VITRINE_ENCODER="none",
        VITRINE_LEASE_SECONDS="4",
        OMP_NUM_THREADS="1",
        OPENBLAS_NUM_THREADS="1",
        PYTHONPATH=str(Path(__file__).parents[2]),
    )
    django.setup()
    from tests.faults import faults, trial

    chance = random.Random(options.seed)
    possible = [(fault, phase) for fault in faults.FAULTS for phase in trial.PHASES]
    possible = [(fault, phase) for fault, phase in possible if postgres or fault not in faults.NEED_SERVERS]
    possible += [("poison", phase) for phase in trial.POISONED_PHASES]
    # Each comes once before any comes again.
    shuffled = (pair for _ in range(options.count) for pair in chance.sample(possible, len(possible)))
    plan = [tuple(item.split("@")) for item in options.only or []] or list(islice(shuffled, options.count))
    if unknown := set(plan) - set(possible):
        parser.error(f"There is no fault {'@'.join(unknown.pop())}.")
    running = stack.enter_context(closing(trial.Trial(folder, postgres, redis, chance)))
    outcomes = Counter()
    try:
        running.begin()
        for number, (fault, phase) in enumerate(plan, 1):
            print(f"{number}: {fault} during {phase}: ", end="", flush=True)
            outcome = running.poison(phase) if fault == "poison" else running.round(faults.FAULTS[fault], phase)
            outcomes[outcome] += 1
            print(outcome, flush=True)
    except BaseException:
        for process in running.site.processes[-6:]:
            lines = [line for line in process.output.splitlines() if "gunicorn.access" not in line]
            print(f"\n--- {process.popen.args[3:]}", *lines[-40:], sep="\n")
        raise
    print(f"Every invariant held through {len(plan)} faults and {running.visitor.visits} visits: {dict(outcomes)}")
