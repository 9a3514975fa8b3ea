import secrets
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.utils.translation import gettext_lazy as _


class ModelVersion(models.Model):
    """One training's result. It is stored whole in one transaction, and its parameters never change."""

    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    published_at = models.DateTimeField(null=True, help_text="When it last went live.")
    held_because = models.TextField(blank=True, help_text="Why it was not published automatically.")

    options = models.JSONField(default=dict)
    methods = models.JSONField(default=dict, help_text="The analyses that it was trained on, by kind.")
    revision = models.BigIntegerField(help_text="The collection's revision when its works were read.")
    fingerprint = models.CharField(max_length=64, help_text="A hash of everything that training read.")
    work_count = models.PositiveIntegerField()
    group_count = models.PositiveIntegerField()
    seconds = models.FloatField()
    summary = models.JSONField(default=dict, help_text="Held-out scores, by part.")
    manifest = models.JSONField(default=dict, help_text="The hashes of its files, by part.")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Version {self.pk}"

    @property
    def uses_encoder(self) -> bool:
        return "encoding" in self.methods


class Chunk(models.Model):
    """A piece of a file of arrays. It belongs to a model version or, while EM runs on several workers, to a job."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, null=True, related_name="chunks")
    job = models.ForeignKey("jobs.Job", models.CASCADE, null=True, related_name="chunks")
    digest = models.CharField(max_length=64, db_index=True)
    position = models.PositiveIntegerField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.digest[:12]} #{self.position}"


class Publication(models.Model):
    """The single row that says which version is live and when new ones are made."""

    live = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+")
    previous = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="+")
    # A new stamp for each change to groups, moves, word rules or late placements, so processes drop what they hold.
    curation = models.BigIntegerField(default=0)
    caught_up_to = models.BigIntegerField(default=0, help_text="The last revision whose works were analysed.")

    require_approval = models.BooleanField(_("An admin approves every new version"), default=False)
    retrain_every_days = models.PositiveSmallIntegerField(_("Retrain every so many days"), null=True, blank=True)
    retrain_after_percent = models.PositiveSmallIntegerField(
        _("Retrain when this percentage of works has changed"), null=True, blank=True, default=10
    )

    def __str__(self) -> str:
        return f"{self.live or 'No version'} is live"

    @classmethod
    def get(cls) -> "Publication":
        return cls.objects.get_or_create(pk=1)[0]

    @classmethod
    def lock(cls) -> "Publication":
        """The row, held until the surrounding transaction ends."""
        return cls.objects.select_for_update().get_or_create(pk=1)[0]

    @classmethod
    def note_curation(cls) -> None:
        cls.objects.filter(pk=cls.get().pk).update(curation=secrets.randbits(62))


class Curated(models.Model):
    """A row whose every save or deletion changes what pages show. Bulk writers call `note_curation` themselves."""

    # Undoing an import keeps the works that such a row points to.
    is_curators_work = True

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():
            Publication.note_curation()
            super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with transaction.atomic():
            Publication.note_curation()
            return super().delete(*args, **kwargs)
