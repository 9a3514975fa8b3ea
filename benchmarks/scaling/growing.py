"""Fills an installation up to any number of works, made from a real collection's.

    python -m benchmarks.scaling.growing SOURCE_HOME WORKS

The first works are the real ones. Each further work is a real one blended with another of its class: analyses are
mixed and given noise, some tags are dropped, and artists and title words multiply. Their pictures are placeholders.
"""

import hashlib
import io
import sys
import zlib
from collections import defaultdict

import numpy as np
from django.core.management import call_command
from django.db import connections, transaction
from PIL import Image as Pillow
from safetensors.numpy import save

from vitrine.collection.models import Image, Rendition, Work, WorkImage
from vitrine.modeling import analyses, language
from vitrine.modeling.analyses import ENCODING, REGIONS, TEXT, WORDS
from vitrine.modeling.models import Analysis

BATCH = 1000
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
COPIED = [field.attname for field in Work._meta.concrete_fields if field.name not in ("id", "created_in")]


class Source:
    def __init__(self, home: str) -> None:
        sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{home}/vitrine.sqlite3", "OPTIONS": {}}
        connections.settings["source"] = connections.settings["default"] | sqlite
        self.rng = np.random.default_rng(0)
        works = list(Work.objects.using("source").with_public_image().select_related("cover").order_by("pk"))
        self.works = [works[row] for row in self.rng.permutation(len(works))]
        self.methods = {kind: analyses.method(kind) for kind in (WORDS, REGIONS, ENCODING)}
        self.stored = {kind: self._stored(kind) for kind in (REGIONS, ENCODING)}
        self.terms = {work.pk: language.analyse(work.text_fields()) for work in works}
        self.kin = defaultdict(list)
        for work in works:
            self.kin[work.classification].append(work)
        self.noise = self.rng.standard_normal(2**20, np.float32)

    def _stored(self, kind: str) -> dict:
        rows = Analysis.objects.using("source").made().filter(method=self.methods[kind])
        return {key: analyses.unpack(kind, data) for key, data in rows.values_list("input_hash", "data")}

    def made(self, number: int) -> tuple[Work, dict]:
        """An unsaved work and its analyses."""
        real = self.works[number % len(self.works)]
        work = Work(**{name: getattr(real, name) for name in COPIED})
        found = {WORDS: self.terms[real.pk], **{kind: self.stored[kind][real.cover_id] for kind in self.stored}}
        if copy := number // len(self.works):
            self._reword(work, found, copy)
            kin = self.kin[real.classification]
            other = kin[self.rng.integers(len(kin))].cover_id
            share = self.rng.uniform(0.15, 0.45)
            for kind, stored in self.stored.items():
                found[kind] = {
                    name: self._blend(name, own, stored[other][name], share) for name, own in found[kind].items()
                }
            work.cover_id = hashlib.sha256(work.identifier.encode()).hexdigest()
        return work, found

    def _reword(self, work: Work, found: dict, copy: int) -> None:
        work.identifier += f"-{copy}"
        work.accession_number += f".{copy}"
        work.artists = [f"{name} {SYLLABLES[copy % 12].title()}n" for name in work.artists]
        if self.rng.random() < 0.3:
            work.tags, found[WORDS] = [], [term for term in found[WORDS] if term.field != "tags"]
        if self.rng.random() < 0.3:
            word = "".join(self.rng.choice(SYLLABLES, 3))
            work.title += f" {word.title()}"
            found[WORDS] = [*found[WORDS], (word, word, "title", 0)]

    def _blend(self, name: str, own: np.ndarray, other: np.ndarray, share: float) -> np.ndarray:
        if name in ("labels", "boxes", "areas", "aspect"):
            return own
        # Rows are repeated where the other work has fewer regions.
        blend = (1 - share) * own.astype(np.float32) + share * other[np.arange(len(own)) % len(other)]
        start = self.rng.integers(len(self.noise) - own.size)
        noise = self.noise[start : start + own.size].reshape(own.shape)
        if name == "image":
            blend += 0.01 * noise
            return (blend / np.linalg.norm(blend)).astype(own.dtype)
        if own.dtype.kind == "f":
            return (blend * (1 + 0.03 * noise)).astype(own.dtype)
        return np.clip(blend + 6 * noise, np.iinfo(own.dtype).min, np.iinfo(own.dtype).max).astype(own.dtype)


def placeholder() -> bytes:
    Pillow.new("RGB", (64, 64), "grey").save(buffer := io.BytesIO(), "JPEG")
    return buffer.getvalue()


@transaction.atomic
def store(source: Source, first: int, made: list[tuple[Work, dict]]) -> None:
    images, renditions, grey = {}, [], placeholder()
    for number, (work, _) in enumerate(made, first):
        real = source.works[number % len(source.works)].cover
        images[work.cover_id] = Image(work.cover_id, real.width, real.height, real.colour)
        if work.cover_id != real.pk:
            renditions.append(Rendition(image_id=work.cover_id, size=64, content_type="image/jpeg", data=grey))
    for rendition in Rendition.objects.using("source").filter(image__in=list(images)):
        renditions.append(Rendition(None, rendition.image_id, rendition.size, rendition.content_type, rendition.data))
    Image.objects.bulk_create(images.values(), ignore_conflicts=True)
    Rendition.objects.bulk_create(renditions, ignore_conflicts=True)
    works = Work.objects.bulk_create(work for work, _ in made)
    WorkImage._base_manager.bulk_create(WorkImage(work=work, image_id=work.cover_id) for work in works)
    rows = (
        Analysis(method=method, input_hash=getattr(work, analyses.INPUT_FIELD[kind]), data=packed(kind, found[kind]))
        for work, found in made
        for kind, method in source.methods.items()
    )
    Analysis.objects.bulk_create(rows, ignore_conflicts=True)


def packed(kind: str, result: dict) -> bytes:
    # Vectors don't compress, and trying would take a third of the time.
    return zlib.compress(save(result), level=0) if kind == ENCODING else analyses.pack(kind, result)


def grow(source: Source, count: int) -> None:
    """Adds works until there are `count`. The source's word vectors come too."""
    call_command("migrate", verbosity=0)
    for first in range(Work.objects.count(), count, BATCH):
        store(source, first, [source.made(number) for number in range(first, min(first + BATCH, count))])
    vectors = Analysis.objects.using("source").filter(method=analyses.method(TEXT))
    copies = (Analysis(**row) for row in vectors.values("method", "input_hash", "data"))
    Analysis.objects.bulk_create(copies, BATCH, ignore_conflicts=True)


if __name__ == "__main__":
    grow(Source(sys.argv[1]), int(sys.argv[2]))
