"""Training and every page at several sizes, on a throwaway PostgreSQL (fsync off) with gunicorn.

    python -m benchmarks.scale [--source HOME] [--sizes 500 5714 50000 500000] [--load 300]

HOME is an embedded data folder that has encoded a real collection; by default, the one that `make run` fills. Larger
collections are made from it by benchmarks.scaling.growing. The load test runs at 50,000 works.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import closing

from tests.services import Postgres

LOAD_SIZE = 50_000


def measure(environment: dict[str, str], size: int, args: argparse.Namespace) -> None:
    def run(part: str, *arguments: object) -> None:
        command = [sys.executable, "-m", f"benchmarks.scaling.{part}", *map(str, arguments)]
        subprocess.run(command, env=environment, check=True)

    print(f"{size:,} works", flush=True)
    run("growing", args.source, size)
    load = args.load if size == LOAD_SIZE else 0
    for _ in range(2 if load else 1):
        run("training")
    run("serving", "--load", load)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", default=os.environ.get("VITRINE_HOME", ".vitrine"))
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 5714, 50_000, 500_000])
    parser.add_argument("--load", type=int, default=300, metavar="SECONDS")
    args = parser.parse_args()
    with closing(Postgres()) as postgres:
        for size in args.sizes:
            with tempfile.TemporaryDirectory() as home:
                measure(os.environ | {"DATABASE_URL": postgres.new_database(), "VITRINE_HOME": home}, size, args)


if __name__ == "__main__":
    main()
