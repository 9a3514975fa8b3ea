import hashlib
import secrets

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Change(models.Model):
    """One line of the log. Nothing on the desk alters or deletes it."""

    at = models.DateTimeField(default=timezone.now)
    who = models.CharField(max_length=150, db_index=True, help_text="A name, so that it outlives the account.")
    summary = models.TextField()
    details = models.TextField(blank=True, help_text="Such as each field's old and new value, a line each.")
    link = models.CharField(max_length=200, blank=True, db_index=True, help_text="The desk page of what changed.")
    admins_only = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.summary


class ImportDraft(models.Model):
    """A source on its way from preview, through a dry run, to an import."""

    source = models.TextField()
    title = models.TextField(help_text="The file's name, or the address.")
    options = models.JSONField(default=dict)
    dry_run = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title


class Dismissal(models.Model):
    """A finding that a curator has looked at and found in order: a misfit, or with `other` a pair of duplicates."""

    work = models.ForeignKey("collection.Work", models.CASCADE, related_name="+")
    other = models.ForeignKey("collection.Work", models.CASCADE, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"Finding about work {self.work_id}"


class SavedQuery(models.Model):
    """A search whose results admins compare between versions."""

    text = models.CharField(_("Search"), max_length=200, unique=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("saved search")
        verbose_name_plural = _("saved searches")

    def __str__(self) -> str:
        return self.text


class Token(models.Model):
    """Lets a program make staff calls to the API as its owner. Only a hash of its secret is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("What it is for"), max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    last_used_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        secret = f"vitrine_{secrets.token_urlsafe(32)}"
        cls.objects.create(user=user, name=name, digest=_digest(secret))
        return secret

    @classmethod
    def user_for(cls, secret: str) -> User | None:
        """The owner, for as long as they are on the staff."""
        usable = cls.objects.filter(digest=_digest(secret), user__is_active=True, user__is_staff=True)
        if token := usable.select_related("user").first():
            cls.objects.filter(pk=token.pk).update(last_used_at=timezone.now())
        return token.user if token else None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
