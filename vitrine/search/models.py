import secrets

from django.db import models
from django.utils import timezone


def new_token() -> str:
    return secrets.token_hex(16)


class Upload(models.Model):
    """A visitor's picture, reduced and without its metadata. It never enters the collection, and it expires."""

    token = models.CharField(primary_key=True, max_length=32, default=new_token)
    jpeg = models.BinaryField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Upload of {self.width} × {self.height}"


class EmptySearch(models.Model):
    """Words that found nothing. Even the time of day is left out, since a server's log could tie it to a person."""

    text = models.CharField(max_length=200, unique=True)
    times = models.PositiveIntegerField(default=1)
    last_seen = models.DateField(default=timezone.localdate)

    class Meta:
        verbose_name_plural = "empty searches"

    def __str__(self) -> str:
        return self.text
