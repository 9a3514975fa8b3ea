"""The command line that the benchmarks of quality share."""

import argparse
from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared"


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--analysed", type=Path, metavar="HOME")
    parser.add_argument("--benchmark", type=Path, default=SHARED / "data/museum/benchmark", metavar="DIR")
    parser.add_argument("--tools", type=Path, default=SHARED / "tools", metavar="DIR")
    return parser
