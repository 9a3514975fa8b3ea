"""One version beside the live one: a verdict, held-out scores, groups that changed, and saved searches."""

from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, admin, back
from vitrine.desk.forms import valid
from vitrine.desk.models import SavedQuery
from vitrine.desk.views.training import described
from vitrine.desk.views.versions import preview_link
from vitrine.modeling import comparing, succession
from vitrine.modeling.models import Group, ModelVersion, Publication
from vitrine.search import browsing, searching, tagging
from vitrine.search.query import Query, QueryError
from vitrine.search.results import Results
from vitrine.site.mosaics import Tile, tiles

if TYPE_CHECKING:
    from vitrine.search.browsing.atlas import Atlas

MAX_QUERIES = 8
EXAMPLE_QUERIES = 3
HITS_SHOWN = 6
CHANGES_SHOWN = 9
# A group that keeps this share of its works counts as unchanged.
STEADY_OVERLAP = 0.8


class ChangedGroup(NamedTuple):
    before: Tile | None
    after: Tile | None
    overlap: float


class ComparedSearch(NamedTuple):
    saved: SavedQuery
    before: Results
    after: Results

    @property
    def shared(self) -> int:
        return len({hit.work.pk for hit in self.before.hits} & {hit.work.pk for hit in self.after.hits})


class QueryForm(forms.ModelForm):
    class Meta:
        model = SavedQuery
        fields = ["text"]
        error_messages = {"text": {"unique": _("That search is saved already.")}}

    def clean_text(self) -> str:
        try:
            Query.from_text(self.cleaned_data["text"])
        except QueryError as error:
            raise forms.ValidationError(str(error)) from error
        return self.cleaned_data["text"]


@admin
@require_safe
def version(request: Request, pk: int) -> HttpResponse:
    """The live version is compared with the one that it replaced."""
    version, publication = get_object_or_404(ModelVersion, pk=pk), Publication.get()
    other = publication.previous if version == publication.live else publication.live
    atlas = _atlas(version)
    context: dict[str, Any] = {
        "version": version,
        "live": publication.live,
        "other": other,
        "options": described(version.options),
        "root": atlas.root,
        "tiles": tiles(atlas.root.children, preview_link(version)),
    }
    if other:
        context |= _scores(other, version) | _groups(other, version)
        context["searches"] = [_searched(saved, other, version) for saved in _queries()]
    return render(request, "desk/version.html", context)


def _atlas(version: ModelVersion) -> "Atlas":
    atlas = browsing.current(version, staff=True)
    assert atlas, "Every stored version has a tree."
    return atlas


def _scores(old: ModelVersion, new: ModelVersion) -> dict[str, Any]:
    from vitrine.modeling.tree import changes

    scores, objection = changes(new.summary["tree"], old.summary["tree"]), comparing.objection(old, new)
    verdicts = {score.verdict for score in scores}
    if objection or "clearly worse" in verdicts:
        verdict = "worse"
    else:
        verdict = "better" if "better" in verdicts else "same" if scores else "unknown"
    precisions = [each.summary["ranker"].get("tag_precision") for each in (old, new)]
    return {"scores": scores, "verdict": verdict, "tag_precisions": None not in precisions and precisions}


def _groups(old: ModelVersion, new: ModelVersion) -> dict[str, Any]:
    changes = comparing.group_changes(old, new)
    changed = [change for change in changes if change.overlap < STEADY_OVERLAP]
    shown = changed[:CHANGES_SHOWN]
    before, after = (_tiles_by_id(version, [change.group_id for change in shown]) for version in (old, new))
    curated = Group.objects.curated().filter(nodes__version=old)
    return {
        "steady": len(changes) - len(changed),
        "altered": sum(bool(change.size_before and change.size_after) for change in changed),
        "added": sum(not change.size_before for change in changed),
        "gone": sum(not change.size_after for change in changed),
        "changed": [ChangedGroup(before.get(each.group_id), after.get(each.group_id), each.overlap) for each in shown],
        "curated": curated.count(),
        "lost": list(succession.unmatched(new).filter(pk__in=curated)),
    }


def _tiles_by_id(version: ModelVersion, group_ids: list[int]) -> dict[int, Tile]:
    branches = list(filter(None, map(_atlas(version).group, group_ids)))
    return {tile.branch.id: tile for tile in tiles(branches, preview_link(version))}


def _queries() -> list[SavedQuery]:
    """Until one is saved, the tags that are inferred most: two versions are likeliest to differ on those."""
    tags = (tag for tag, _count in tagging.waiting_tags() if tag.replace(" ", "").isalpha())
    return list(SavedQuery.objects.all()) or [SavedQuery(text=tag.lower()) for tag in islice(tags, EXAMPLE_QUERIES)]


def _searched(saved: SavedQuery, old: ModelVersion, new: ModelVersion) -> ComparedSearch:
    query = Query.from_text(saved.text)
    before, after = (searching.search(query, 1, HITS_SHOWN, facets=False, version=each) for each in (old, new))
    return ComparedSearch(saved, before, after)


@admin
@require_POST
def save_query(request: Request) -> HttpResponse:
    if SavedQuery.objects.count() >= MAX_QUERIES:
        raise Refusal(_("At most %d searches can be saved. Remove one first.") % MAX_QUERIES)
    saved = SavedQuery.objects.create(**valid(QueryForm(request.POST)))
    log.record(request, _("Saved the search %s for comparing versions.") % log.quoted(saved))
    return back(request, "searches")


@admin
@require_POST
def remove_query(request: Request, pk: int) -> HttpResponse:
    saved = get_object_or_404(SavedQuery, pk=pk)
    saved.delete()
    log.record(request, _("Removed the saved search %s.") % log.quoted(saved))
    return back(request, "searches")
