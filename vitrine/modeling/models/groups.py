from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from vitrine.modeling.models.versions import Curated, ModelVersion


class GroupQuerySet(models.QuerySet["Group"]):
    def curated(self) -> "GroupQuerySet":
        """Groups that hold some of a curator's work."""
        untouched = models.Q(name="", description="", cover=None, hidden=False)
        return self.filter(~untouched | models.Exists(Move.objects.filter(group=models.OuterRef("pk"))))


class Group(Curated):
    """A group's permanent identity: its address and what curators said of it. Each version's nodes point here."""

    name = models.CharField(_("Name"), max_length=120, blank=True)
    description = models.TextField(_("Description"), max_length=5000, blank=True)
    cover = models.ForeignKey("collection.Work", models.SET_NULL, null=True, blank=True, related_name="+")
    hidden = models.BooleanField(_("Hidden from visitors"), default=False)
    successor = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="predecessors",
        help_text="Where its address leads while the live tree has no node for it.",
    )

    objects = GroupQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name or f"Group {self.pk}"


class Node(models.Model):
    """Which group one node of one version's tree is."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="nodes")
    number = models.PositiveIntegerField()
    group = models.ForeignKey(Group, models.PROTECT, related_name="nodes")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "number"], name="one_group_per_node"),
            models.UniqueConstraint(fields=["version", "group"], name="one_node_per_group"),
        ]

    def __str__(self) -> str:
        return f"Node {self.number} of version {self.version_id}"


class Move(Curated):
    """A curator's decision that a work belongs in a group, whatever the model thinks."""

    work = models.OneToOneField("collection.Work", models.CASCADE, related_name="move")
    group = models.ForeignKey(Group, models.PROTECT, related_name="moves")
    moved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    moved_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"{self.work} to {self.group}"


class LatePlacement(models.Model):
    """The leaf of a work that was added or changed after a version was trained."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="late_placements")
    work = models.ForeignKey("collection.Work", models.CASCADE, related_name="+")
    leaf = models.PositiveIntegerField()
    typicality = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "work"], name="one_late_placement_per_work")]

    def __str__(self) -> str:
        return f"Work {self.work_id} in node {self.leaf}"
