"""Making a version live, which is also how to go back, and dropping old versions."""

from django.db import transaction
from django.utils import timezone

from vitrine.modeling import succession
from vitrine.modeling.models import Group, ModelVersion, Publication

# Besides the live version and the one before it.
VERSIONS_KEPT = 5


@transaction.atomic
def publish(version: ModelVersion) -> None:
    """One transaction, so visitors see the old version or the new and nothing between."""
    publication = Publication.lock()
    if publication.live == version:
        return
    if publication.live:
        succession.hand_over(publication.live, version)
    ModelVersion.objects.filter(pk=version.pk).update(published_at=timezone.now(), held_because="")
    publication.previous, publication.live = publication.live, version
    # Works that changed after this version was trained have yet to be placed in its tree.
    publication.caught_up_to = version.revision
    publication.save()
    Publication.note_curation()


@transaction.atomic
def prune() -> None:
    publication = Publication.lock()
    others = ModelVersion.objects.exclude(pk__in=[pk for pk in (publication.live_id, publication.previous_id) if pk])
    for version in others.only("pk")[VERSIONS_KEPT:]:
        version.delete()
    # A group that was ever public has a node or a successor, and keeps its address.
    never_public = Group.objects.filter(nodes=None, successor=None, predecessors=None)
    never_public.exclude(pk__in=Group.objects.curated()).delete()
