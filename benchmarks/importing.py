"""Time and peak memory of `import_works`, for a long catalogue and for very large scans.

    python -m benchmarks.importing records [--count 500000] [--sqlite]
    python -m benchmarks.importing scans [--megapixels 300]

The records are made up here, as wide as a collection system's export. They go into a throwaway PostgreSQL
that runs with fsync off.
"""

import argparse
import csv
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing

from tests.services import Installation, Postgres

SYLLABLES = [first + second for first in "bcdfghlmnprstv" for second in ("a", "e", "i", "o", "u", "an", "é", "or")]
DATES = ("{0}", "ca. {0}", "{0}–{1}", "c.{0}-{1}", "{0}, printed {1}", "n.d.")
SCANS = {
    "JPEG": "scan.jpg[Q=90]",
    "PNG": "scan.png[compression=1]",
    "TIFF": "scan.tif",
    "TIFF, 16-bit, tiled": "scan.tif[tile,compression=deflate,level=1]",
}
# In a process of its own: a child's peak memory counts what its parent held when it started.
DRAW = """
import sys, pyvips
side, path = int(sys.argv[1]), sys.argv[2]
line = pyvips.Image.xyz(side, 1)[0]
row = (line % 251).bandjoin([line % 127, line % 61]).cast("uchar").copy(interpretation="srgb")
row = row.colourspace("rgb16") if "tile" in path else row
row.copy_memory().embed(0, 0, side, side, extend="copy").write_to_file(path)
"""


def records(count: int) -> Iterator[dict[str, object]]:
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices(SYLLABLES, k=chance.randint(1, 4))) for _ in range(30_000)]

    def words(length: int, among: int = len(vocabulary)) -> str:
        return " ".join(vocabulary[int(among * chance.random() ** 2)] for _ in range(length)).capitalize()

    artists = [words(2).title() for _ in range(count // 8 + 1)]
    for number in range(count):
        year = chance.randint(1200, 1990)
        yield {
            "Object ID": number,
            "Object Number": f"{1900 + number % 120}.{number // 120}",
            "Title": words(chance.randint(1, 8)),
            "Artist": "|".join(chance.choices(artists, k=chance.choice((0, 1, 1, 1, 2)))),
            "Date": chance.choice(DATES).format(year, year + chance.randint(1, 30)),
            "Medium": words(4, 300),
            "Classification": words(1, 60),
            "Culture": words(1, 200),
            "Department": words(2, 5),
            "Description": words(60) if number % 4 == 0 else "",
            "Tags": "|".join(words(1, 1200) for _ in range(chance.randint(0, 5))),
            "Dimensions": f"{chance.randint(5, 200)} × {chance.randint(5, 200)} cm",
            "Credit Line": f"Gift of {words(2)}, {1900 + number % 120}",
            "Is Public Domain": number % 5 > 0,
            "Location": f"Store {number % 9}, shelf {number % 400}",
            "Valuation": chance.randint(1, 900) * 100,
        }


def timed_import(site: Installation, label: str, *arguments: object) -> dict:
    command = [*site.command, "import_works", *map(str, arguments), "--json"]
    start = time.monotonic()
    with subprocess.Popen(command, env=site.environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        report = json.load(child.stdout)
        usage = os.wait4(child.pid, 0)[2]
    seconds, cpu = time.monotonic() - start, usage.ru_utime + usage.ru_stime
    print(f"{label:34}{seconds:8.1f} s{cpu:8.1f} s CPU{usage.ru_maxrss / 1024:7.0f} MB", flush=True)
    return report


def time_records(site: Installation, count: int) -> None:
    path = site.folder / "catalogue.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(next(records(1))))
        writer.writeheader()
        writer.writerows(records(count))
    label = f"{count:,} records, {path.stat().st_size / 1024**2:.0f} MB"
    assert timed_import(site, label, path, "--no-images")["created"] == count
    assert timed_import(site, "The same file again", path, "--no-images")["unchanged"] == count


def time_scans(site: Installation, megapixels: int) -> None:
    for label, name in SCANS.items():
        subprocess.run([sys.executable, "-c", DRAW, str(math.isqrt(megapixels * 10**6) + 1), name], cwd=site.folder)
        path = site.folder / name.partition("[")[0]
        assert timed_import(site, f"{megapixels} megapixels, {label}", path)["warnings"] == []
        path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["records", "scans"])
    parser.add_argument("--count", type=int, default=500_000)
    parser.add_argument("--megapixels", type=int, default=300)
    parser.add_argument("--sqlite", action="store_true", help="use the embedded database")
    args = parser.parse_args()
    with ExitStack() as stack:
        site = Installation(stack.enter_context(tempfile.TemporaryDirectory()), VITRINE_ENCODER="none")
        if args.what == "records" and not args.sqlite:
            postgres = stack.enter_context(closing(Postgres()))
            site.environment["DATABASE_URL"] = postgres.new_database()
        site.run("migrate", "--skip-checks")
        if args.what == "records":
            time_records(site, args.count)
        else:
            time_scans(site, args.megapixels)


if __name__ == "__main__":
    main()
