"""A group as a collection of its subgroups and works."""

from typing import TYPE_CHECKING

from django.conf import settings
from django.http import Http404, HttpRequest
from django.urls import reverse

from vitrine.api import lookup
from vitrine.api.presentation import manifests
from vitrine.api.presentation.manifests import CONTEXT, Json, label, text
from vitrine.collection.iiif.service import absolute

if TYPE_CHECKING:
    from vitrine.search.browsing.branch import Branch

# Presentation 3 has no paging, so a group with more works of its own than this holds numbered parts.
WORKS_PER_PART = 500


def reference(request: HttpRequest, branch: "Branch", part: int | None = None) -> Json:
    name = branch.label if branch.parent else settings.VITRINE_MUSEUM_NAME
    address = reverse("api:collection", args=[branch.id] if part is None else [branch.id, part])
    return {
        "id": absolute(request, address),
        "type": "Collection",
        "label": label(name if part is None else f"{name} ({part})"),
    }


def collection(request: HttpRequest, branch: "Branch", part: int | None) -> Json:
    # A group's own works, which only a curator's move puts in one that has subgroups, come first among its members.
    own = branch.members(0, branch.count - sum(child.count for child in branch.children))
    parts = range(1, 1 + -(-len(own) // WORKS_PER_PART))
    if part is not None and part not in parts:
        raise Http404
    items = [reference(request, child) for child in branch.children] if part is None else []
    if part is None and len(parts) > 1:
        items += [reference(request, branch, number) for number in parts]
    else:
        shown = own[((part or 1) - 1) * WORKS_PER_PART :][:WORKS_PER_PART]
        items += [manifests.reference(request, work) for work in lookup.public_works(shown.tolist())]

    found = {"@context": CONTEXT, **reference(request, branch, part), "items": items}
    if branch.description:
        found["summary"] = text(branch.description)
    if above := branch if part else branch.parent:
        found["partOf"] = [reference(request, above)]
    return found
