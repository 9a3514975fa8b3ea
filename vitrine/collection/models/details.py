"""Rows that belong to a work. Writing them, in any way, brings the work's own summary of them up to date."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

from vitrine.collection.batches import batched
from vitrine.collection.models.images import Image
from vitrine.collection.models.revisions import Revision
from vitrine.collection.models.works import Work


class DetailQuerySet(models.QuerySet):
    model: Any

    def _summarise(self, work_keys: Iterable[int]) -> None:
        for batch in batched(set(work_keys)):
            self.model.summarise(batch)

    @transaction.atomic
    def update(self, **values: Any) -> int:
        Revision.lock()
        work_keys = list(self.values_list("work", flat=True))
        count = super().update(**values)
        self._summarise(work_keys)
        return count

    @transaction.atomic
    def bulk_create(self, objs: Iterable[Any], *args: Any, **options: Any) -> list[Any]:
        Revision.lock()
        rows: list[Any] = super().bulk_create(objs, *args, **options)
        self._summarise(row.work_id for row in rows)
        return rows

    @transaction.atomic
    def delete(self) -> tuple[int, dict[str, int]]:
        Revision.lock()
        work_keys = list(self.values_list("work", flat=True))
        deleted = super().delete()
        self._summarise(work_keys)
        return deleted

    delete.queryset_only = True  # type: ignore[attr-defined]


class Detail(models.Model):
    work_id: int

    objects = DetailQuerySet.as_manager()

    class Meta:
        abstract = True

    @transaction.atomic
    def save(self, **options: Any) -> None:
        Revision.lock()
        super().save(**options)
        self.summarise([self.work_id])

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        return type(self).objects.filter(pk=self.pk).delete()

    @classmethod
    def summarise(cls, work_keys: list[int]) -> None:
        raise NotImplementedError


class WorkImage(Detail):
    work = models.ForeignKey(Work, models.CASCADE, related_name="images", db_index=False)
    image = models.ForeignKey(Image, models.PROTECT, related_name="uses")
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["work", "image"], name="an_image_once_a_work")]

    def __str__(self) -> str:
        return f"Image {self.position + 1} of work {self.work_id}"

    @classmethod
    def summarise(cls, work_keys: list[int]) -> None:
        first = cls.objects.filter(work=models.OuterRef("pk")).values("image")[:1]
        Work.objects.filter(pk__in=work_keys).update(cover=models.Subquery(first))


class TagDecision(Detail):
    """A curator's verdict on a suggested tag."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="tag_decisions", db_index=False)
    tag = models.CharField(max_length=500)
    accepted = models.BooleanField()
    source = models.CharField(max_length=200, blank=True, help_text="What suggested it, such as a model version.")
    confidence = models.FloatField(null=True, blank=True)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    decided_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["work", "tag"], name="one_decision_a_tag")]

    def __str__(self) -> str:
        return f"{self.tag}: {'accepted' if self.accepted else 'rejected'}"

    @classmethod
    def summarise(cls, work_keys: list[int]) -> None:
        tags = defaultdict(list)
        for key, accepted, tag in cls.objects.filter(work__in=work_keys).values_list("work", "accepted", "tag"):
            tags[key, accepted].append(tag)
        works = [
            Work(pk=key, accepted_tags=sorted(tags[key, True]), rejected_tags=sorted(tags[key, False]))
            for key in work_keys
        ]
        Work.objects.bulk_update(works, ["accepted_tags", "rejected_tags"])
