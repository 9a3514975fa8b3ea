from django.conf import settings
from django.db import models
from django.utils import timezone


class ImportRun(models.Model):
    """One import or dry run, with what it takes to report on it and to undo it."""

    source = models.TextField()
    options = models.JSONField(default=dict)
    dry_run = models.BooleanField(default=False)
    job_key = models.BigIntegerField(null=True, unique=True, help_text="A job that is run again continues its run.")
    report = models.JSONField(default=dict, help_text="Counts, notes, and the first of the changes.")
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    undone_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Import {self.pk} of {self.source}"


class ImportChange(models.Model):
    """What an import altered in a work that was already there."""

    run = models.ForeignKey(ImportRun, models.CASCADE, related_name="changes")
    work = models.ForeignKey("Work", models.CASCADE, related_name="+")
    before = models.JSONField()
    after = models.JSONField()

    def __str__(self) -> str:
        return f"Change to work {self.work_id}"


class ImportProblem(models.Model):
    """A rejected row with its cells, or a warning about a row that was imported."""

    run = models.ForeignKey(ImportRun, models.CASCADE, related_name="problems")
    rejected = models.BooleanField()
    place = models.TextField(help_text="Where in the source, such as 'row 12'.")
    identifier = models.TextField(blank=True)
    message = models.TextField()
    cells = models.JSONField(default=dict)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.place}{f' ({self.identifier})' if self.identifier else ''}: {self.message}"


class SavedMapping(models.Model):
    """A curator's corrections, applied again whenever a source has these columns."""

    signature = models.CharField(max_length=64, unique=True)
    mapping = models.JSONField()
    key = models.TextField(blank=True)
    saved_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return ", ".join(self.mapping)


class AllowedHost(models.Model):
    """A host on a private network that uploaded catalogues may fetch from."""

    host = models.CharField(max_length=255, unique=True, help_text="A name or an address, with no port.")

    def __str__(self) -> str:
        return self.host


class CatalogueUpload(models.Model):
    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class UploadPiece(models.Model):
    upload = models.ForeignKey(CatalogueUpload, models.CASCADE, related_name="pieces")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Piece {self.pk} of upload {self.upload_id}"
