"""Stored analyses: which methods are current, what is missing, and works as the model sees them."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from vitrine.collection.batches import BATCH_SIZE, batched
from vitrine.collection.models import Work
from vitrine.collection.models.works import SINGLE_TEXTS
from vitrine.modeling import encoding
from vitrine.modeling.models import Analysis, SenseCorrection

if TYPE_CHECKING:
    from vitrine.modeling.corpus import Document, Term
    from vitrine.modeling.spool import Spool

WORDS, REGIONS, ENCODING, TEXT = "words", "regions", "encoding", "text"
INPUT_FIELD = {WORDS: "text_hash", REGIONS: "cover_id", ENCODING: "cover_id"}

DOCUMENT_FIELDS = (
    *SINGLE_TEXTS,
    *("tags", "accepted_tags", "rejected_tags", "artists", "public_extra", "text_hash", "year_from", "year_to"),
    *("cover", "published", "image_withheld", "image_max_size", "no_machine_description"),
)

Methods = Mapping[str, str]


def method(kind: str) -> str:
    """The name under which today's code stores one kind of analysis."""
    if kind == WORDS:
        from vitrine.modeling import language

        return f"{WORDS}/{language.version()}"
    if kind == TEXT:
        return f"{TEXT}/{encoding.version()}"
    from vitrine.modeling import regions

    if kind == REGIONS:
        return f"{REGIONS}/{regions.VERSION}"
    return f"{ENCODING}/{encoding.version()}/{regions.VERSION}"


def subjects(kind: str) -> QuerySet[Work]:
    """The works that get this kind of analysis. Nothing private is analysed, so no model can learn it."""
    return Work.objects.public() if kind == WORDS else Work.objects.with_public_image()


def missing(kind: str, since: int | None = None) -> QuerySet[Work]:
    """With `since`, only among the works that changed after that revision, which an index finds."""
    stored = Analysis.objects.settled().filter(method=method(kind), input_hash=OuterRef(INPUT_FIELD[kind]))
    works = subjects(kind) if since is None else subjects(kind).filter(revision__gt=since)
    return works.filter(~Exists(stored))


def analysed(kind: str) -> QuerySet[Work]:
    stored = Analysis.objects.made().filter(method=method(kind), input_hash=OuterRef(INPUT_FIELD[kind]))
    return subjects(kind).filter(Exists(stored))


def set_aside() -> list[tuple[Work, Analysis]]:
    """Works whose text or image could not be analysed, each with the reason."""
    failures = {failure.input_hash: failure for failure in Analysis.objects.set_aside()[:BATCH_SIZE]}
    works = Work.objects.filter(Q(cover_id__in=failures) | Q(text_hash__in=failures))
    return [(work, failures.get(work.cover_id or "") or failures[work.text_hash]) for work in works]


def pack(kind: str, result: Any) -> bytes:
    if kind == WORDS:
        return zlib.compress(json.dumps(result).encode())
    import numpy as np
    from safetensors.numpy import save

    return zlib.compress(save({name: np.ascontiguousarray(array) for name, array in result.items()}), level=1)


def unpack(kind: str, data: bytes) -> Any:
    if kind == WORDS:
        return json.loads(zlib.decompress(data))
    from safetensors.numpy import load

    return load(zlib.decompress(data))


def read(kind: str, name: str | None, input_hashes: Iterable[str], spool: "Spool | None" = None) -> dict[str, Any]:
    """What the method called `name` has made of these inputs."""
    if name is None:
        return {}
    rows = Analysis.objects.made().filter(method=name, input_hash__in=set(input_hashes))
    found = ((key, unpack(kind, bytes(data))) for key, data in rows.values_list("input_hash", "data") if data)
    return {key: spool.keep(kind, result) if spool else result for key, result in found}


def documents(works: QuerySet[Work], methods: Methods, spool: "Spool | None" = None) -> list["Document"]:
    """Works in order of primary key, with the analyses that `methods` names (a version's, or training's).

    Words that no worker has analysed yet are analysed here; missing regions and encodings are None.
    With a spool, their arrays are read from its file when used.
    """
    shared = _Shared()
    batches = batched(works.only(*DOCUMENT_FIELDS).order_by("pk").iterator(BATCH_SIZE))
    return [document for batch in batches for document in _documents(batch, methods, shared, spool)]


class _Shared:
    """Works have most of their terms and values in common, and one object for each keeps a large corpus small."""

    def __init__(self) -> None:
        self.values: dict[tuple[str, ...], tuple[str, ...]] = {}
        self.terms: dict[tuple[Any, ...], Term] = {}

    def values_of(self, texts: Sequence[str]) -> Sequence[str]:
        key = tuple(texts)
        return self.values.setdefault(key, key)

    def terms_of(self, rows: Iterable[Sequence[Any]]) -> Sequence["Term"]:
        from vitrine.modeling.corpus import Term

        return tuple([self.terms.get(row) or self.terms.setdefault(row, Term(*row)) for row in map(tuple, rows)])


def _documents(works: Sequence[Work], methods: Methods, shared: _Shared, spool: "Spool | None") -> Iterator["Document"]:
    from vitrine.modeling.corpus import Document

    covers = {work.pk: work.cover_id for work in works if work.cover_id and work.has_public_image}
    words = read(WORDS, methods.get(WORDS), (work.text_hash for work in works))
    regions = read(REGIONS, methods.get(REGIONS), covers.values(), spool)
    encodings = read(ENCODING, methods.get(ENCODING), covers.values(), spool)
    corrections = _corrections(works)

    for work in works:
        text = work.text_fields()
        rows = _corrected(text, words.get(work.text_hash), corrections[None] | corrections[work.pk])
        cover = covers.get(work.pk, "")
        yield Document(
            id=work.pk,
            text={field: shared.values_of(texts) for field, texts in text.items()},
            terms=shared.terms_of(rows),
            years=None if work.year_from is None or work.year_to is None else (work.year_from, work.year_to),
            regions=regions.get(cover),
            encoding=encodings.get(cover) if cover in regions else None,
            rejected_tags=tuple(work.rejected_tags),
            describable=not work.no_machine_description,
        )


def _corrections(works: Sequence[Work]) -> dict[int | None, dict[str, str]]:
    senses: dict[int | None, dict[str, str]] = defaultdict(dict)
    rows = SenseCorrection.objects.filter(Q(work=None) | Q(work__in=works))
    for pk, lemma, synset in rows.values_list("work", "lemma", "synset"):
        senses[pk][lemma] = synset
    return senses


def _corrected(text: Mapping[str, Sequence[str]], stored: Any, corrections: dict[str, str]) -> Sequence[Any]:
    """Stored terms ignore corrections, so that one correction redoes only the works that have its word."""
    if stored is not None and not (corrections and any(label.lower() in corrections for _, label, *_ in stored)):
        return stored
    from vitrine.modeling import language

    return language.analyse(text, corrections)
