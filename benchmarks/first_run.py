"""From a catalogue to a browsable tree with `vitrine up`, without the encoder; then a second start, and `--help`.

    python -m benchmarks.first_run CATALOGUE [--servers]

With --servers it uses a throwaway PostgreSQL and Redis. Memory is the peak of the summed proportional set sizes of
Vitrine's processes, so pages that they share count once.
"""

import argparse
import re
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from tests.services import Installation, Postgres, Process, Redis


def megabytes(process: Process) -> float:
    total = 0
    for pid in process.family():
        with suppress(OSError, TypeError):
            total += int(re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1])
    return total / 1024


def start_up(installation: Installation, catalogue: Path, name: str) -> None:
    start, peak = time.perf_counter(), 0.0
    process = installation.up(catalogue, ready=False)
    while "Ready: " not in process.output:
        assert process.popen.poll() is None, process.output
        peak = max(peak, megabytes(process))
        time.sleep(0.5)
    seconds = time.perf_counter() - start
    works = installation.get("/api/tree").json()["nodes"][0]["count"]
    work = installation.get("/api/search?q=horse").json()["results"][0]["id"]
    found = installation.get("/api/search", params={"q": "horse", "region": f"0@work:{work}"}).json()
    print(f"{name}: {seconds:.0f} s, {works / seconds:.0f} works/s, {max(peak, megabytes(process)):.0f} MB")
    print(f"  {works:,} works; a word and a region find {found['total']:,}", flush=True)
    process.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("--servers", action="store_true")
    args = parser.parse_args()
    with ExitStack() as stack:
        environment = {"VITRINE_ENCODER": "none"}
        if args.servers:
            environment["DATABASE_URL"] = stack.enter_context(closing(Postgres())).new_database()
            environment["REDIS_URL"] = stack.enter_context(closing(Redis())).url
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        installation = stack.enter_context(closing(Installation(folder, **environment)))
        for name in ("First run", "Second run"):
            start_up(installation, args.catalogue.resolve(), name)
        start = time.perf_counter()
        installation.run("--help")
        print(f"vitrine --help: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main()
