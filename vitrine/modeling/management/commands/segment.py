from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from vitrine.collection.decoding import MAX_WHOLE_PIXELS, BadImage, decode


class Command(BaseCommand):
    help = "Cuts pictures into regions and writes DIR/<stem>.png, whose pixels are region numbers from 0."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("images", nargs="+", type=Path, metavar="IMAGE")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR")
        parser.add_argument("--method", choices=["ncuts", "blobworld"], default="ncuts")

    def handle(self, *args: Any, images: list[Path], out: Path, method: str, **options: Any) -> None:
        from PIL import Image

        from vitrine.modeling.regions import segment

        sources = _sources_by_target(images, out)
        failures = 0
        for target, path in sources.items():
            try:
                labels = segment(decode(path, longest_side=None, max_pixels=MAX_WHOLE_PIXELS), method)
            except BadImage as error:
                self.stderr.write(f"{path}: {error}")
                failures += 1
                continue
            try:
                out.mkdir(parents=True, exist_ok=True)
                Image.fromarray(labels).save(target)
            except OSError as error:
                raise CommandError(f"Can't write {target}: {error.strerror}.") from error
            self.stdout.write(str(target))
        if failures:
            raise CommandError(f"{failures} of {len(sources)} pictures could not be read.")


def _sources_by_target(images: list[Path], out: Path) -> dict[Path, Path]:
    """Refuses, before anything is written, to overwrite a picture or one map with another."""
    originals = {path.resolve() for path in images}
    sources: dict[Path, Path] = {}
    for path in images:
        target = out / f"{path.stem}.png"
        if target.resolve() in originals:
            raise CommandError(f"{target} is one of the pictures and would be overwritten: choose another --out.")
        if sources.setdefault(target, path).resolve() != path.resolve():
            raise CommandError(f"{sources[target]} and {path} would both be written to {target}.")
    return sources
