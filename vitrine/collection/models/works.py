import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from typing import Any

from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from vitrine.collection import visibility
from vitrine.collection.batches import batched
from vitrine.collection.models.artists import Artist
from vitrine.collection.models.images import Image
from vitrine.collection.models.inserting import insert
from vitrine.collection.models.revisions import Removal, Revision

SINGLE_TEXTS = (
    *("title", "description", "classification", "object_name", "medium", "culture"),
    *("period", "department", "date", "accession_number", "credit"),
)
TEXT_INPUTS = frozenset({*SINGLE_TEXTS, "tags", "accepted_tags", "artists", "extra"})
DERIVED = ("public_extra", "text_hash")


class PublicColumn(models.Model):
    """An unrecognised column that a curator has made public. Change these through `editing.set_column_public`."""

    name = models.CharField(max_length=200, unique=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def names(cls) -> set[str]:
        return set(cls.objects.values_list("name", flat=True))


class WorkQuerySet(models.QuerySet["Work"]):
    """Every way of writing advances the revision, and keeps derived fields and artists' links current."""

    def public(self) -> "WorkQuerySet":
        return self.filter(visibility.PUBLIC)

    def with_public_image(self) -> "WorkQuerySet":
        return self.filter(visibility.PUBLIC_IMAGE)

    @transaction.atomic
    def update(self, **values: Any) -> int:
        revision = Revision.advance()
        count = super().update(**{**values, "revision": revision, "updated_at": timezone.now()})
        if TEXT_INPUTS & values.keys():
            public_columns = PublicColumn.names()
            for keys in batched(Work.objects.filter(revision=revision).values_list("pk", flat=True)):
                works = list(Work.objects.filter(pk__in=keys))
                for work in works:
                    work.derive(public_columns)
                models.QuerySet[Work](Work).bulk_update(works, DERIVED)
                if "artists" in values:
                    link_artists(works)
        return count

    @transaction.atomic
    def bulk_create(self, objs: Iterable[Any], *args: Any, **options: Any) -> list[Any]:
        works, revision, public_columns = list(objs), Revision.advance(), PublicColumn.names()
        for work in works:
            work.revision = revision
            work.derive(public_columns)
        if args or options or any(work.pk for work in works):
            super().bulk_create(works, *args, **options)
        else:
            self._insert_new(works, revision)
        link_artists(works)
        return works

    def _insert_new(self, works: list["Work"], revision: int) -> None:
        names, now = [field.attname for field in Work._meta.concrete_fields if not field.primary_key], timezone.now()
        for work in works:
            work.updated_at, work._state.adding, work._state.db = now, False, self.db
        insert(Work, names, map(attrgetter(*names), works))
        keys = dict(Work.objects.filter(revision=revision).values_list("identifier", "pk"))
        for work in works:
            work.pk = keys[work.identifier]

    @transaction.atomic
    def delete(self) -> tuple[int, dict[str, int]]:
        revision = Revision.advance()
        for keys in batched(self.values_list("pk", flat=True)):
            Removal.objects.bulk_create(Removal(work_key=key, revision=revision) for key in keys)
        return super().delete()

    delete.queryset_only = True  # type: ignore[attr-defined]


class Work(models.Model):
    identifier = models.CharField(_("id"), max_length=255, unique=True)
    accession_number = models.TextField(_("accession number"), blank=True)
    title = models.TextField(_("title"), blank=True)
    artists = models.JSONField(_("artists"), default=list, blank=True)
    date = models.TextField(_("date"), blank=True)
    year_from = models.IntegerField(_("earliest year"), null=True, blank=True)
    year_to = models.IntegerField(_("latest year"), null=True, blank=True)
    medium = models.TextField(_("medium"), blank=True)
    classification = models.TextField(_("classification"), blank=True)
    object_name = models.TextField(_("object name"), blank=True)
    culture = models.TextField(_("culture"), blank=True)
    period = models.TextField(_("period"), blank=True)
    department = models.TextField(_("department"), blank=True)
    description = models.TextField(_("description"), blank=True)
    tags = models.JSONField(_("tags"), default=list, blank=True)
    dimensions = models.TextField(_("dimensions"), blank=True)
    credit = models.TextField(_("credit line"), blank=True)
    rights = models.TextField(_("rights"), blank=True)
    source = models.TextField(_("source"), blank=True)
    url = models.TextField(_("web page"), blank=True)
    alt_text = models.TextField(_("alt text"), blank=True)
    extra = models.JSONField(_("other columns"), default=dict, blank=True)

    published = models.BooleanField(_("published"), default=True)
    image_withheld = models.BooleanField(_("image withheld"), default=False)
    image_max_size = models.PositiveIntegerField(_("largest public size"), null=True, blank=True)
    in_copyright = models.BooleanField(_("in copyright"), default=False)
    no_machine_description = models.BooleanField(_("no machine description"), default=False)
    highlight = models.BooleanField(_("highlight"), default=False)
    advisory = models.TextField(_("content advisory"), blank=True)

    is_sample = models.BooleanField(default=False, editable=False)
    edited_fields = models.JSONField(default=list, editable=False, help_text="Fields that imports leave alone.")
    image_sources = models.JSONField(default=list, editable=False, help_text="Paths and URLs, from the catalogue.")
    left_export = models.BooleanField(default=False, editable=False, help_text="Unpublished by a sync.")
    created_in = models.ForeignKey("ImportRun", models.SET_NULL, null=True, editable=False, related_name="works")

    # Kept current from other rows and fields, so that showing or analysing a work needs no further query.
    cover = models.ForeignKey(Image, models.PROTECT, null=True, editable=False, related_name="+")
    makers = models.ManyToManyField(Artist, editable=False, related_name="works")
    accepted_tags = models.JSONField(default=list, editable=False)
    rejected_tags = models.JSONField(default=list, editable=False)
    public_extra = models.JSONField(default=dict, editable=False)
    text_hash = models.CharField(max_length=32, editable=False, db_index=True)
    revision = models.BigIntegerField(default=0, editable=False, db_index=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    updated_at = models.DateTimeField(auto_now=True)

    objects = WorkQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=models.Q(highlight=True), name="highlighted_works"),
            models.Index(fields=["id"], condition=models.Q(is_sample=True), name="sample_works"),
            models.Index(fields=["id"], condition=~models.Q(advisory=""), name="works_with_advisory"),
        ]

    def __str__(self) -> str:
        return self.title or self.identifier

    @transaction.atomic
    def save(self, **options: Any) -> None:
        self.revision = Revision.advance()
        if self.pk and (fields := options.get("update_fields")) is not None:
            # The other fields may be stale in memory, so what is derived comes from the stored row.
            Work.objects.filter(pk=self.pk).update(**{name: getattr(self, name) for name in fields})
            self.refresh_from_db(fields=[*DERIVED, "revision", "updated_at"])
            return
        if stored := Work.objects.filter(pk=self.pk).values_list("cover", "accepted_tags", "rejected_tags").first():
            self.cover_id, self.accepted_tags, self.rejected_tags = stored
        self.derive(PublicColumn.names())
        super().save(**options)
        link_artists([self])

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        return Work.objects.filter(pk=self.pk).delete()

    @property
    def has_public_image(self) -> bool:
        return visibility.has_public_image(self)

    @property
    def public_size_limit(self) -> int | None:
        return visibility.size_limit(self)

    @property
    def all_tags(self) -> list[str]:
        """The catalogue's tags, then accepted suggestions."""
        return list(dict.fromkeys([*self.tags, *self.accepted_tags]))

    def text_fields(self) -> dict[str, list[str]]:
        """The public text: all that may be indexed or trained on."""
        texts = {name: [value] if (value := getattr(self, name)) else [] for name in SINGLE_TEXTS}
        extra = [self.public_extra[name] for name in sorted(self.public_extra)]
        return {**texts, "tags": self.all_tags, "artists": list(self.artists), "extra": extra}

    def derive(self, public_columns: Collection[str]) -> None:
        self.public_extra = {name: self.extra[name] for name in public_columns if name in self.extra}
        self.text_hash = hashlib.blake2b(json.dumps(self.text_fields()).encode(), digest_size=16).hexdigest()


def link_artists(works: Sequence[Work]) -> None:
    link = Work.makers.through
    for batch in batched(works):
        keys = Artist.keys_for(name for work in batch for name in work.artists)
        link.objects.filter(work__in=[work.pk for work in batch]).delete()
        pairs = ((work.pk, keys[name]) for work in batch for name in dict.fromkeys(work.artists))
        insert(link, ["work", "artist"], pairs)
