"""The tree in detail, and what curators say of its groups."""

from heapq import nlargest
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from django import forms
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from vitrine.desk import group_choice, log
from vitrine.desk.access import Refusal, Request, back, curator, from_script
from vitrine.desk.forms import SharedEditForm, TextField, changed_values, posted, valid
from vitrine.desk.showing import PER_PAGE, page_of, works_by_key, works_in_order
from vitrine.desk.views.bulk import BulkForm, SelectionForm
from vitrine.modeling import succession
from vitrine.modeling.models import Group, Move
from vitrine.search import browsing
from vitrine.site.mosaics import tiles

if TYPE_CHECKING:
    from vitrine.search.browsing.branch import Branch

WORDS_PER_LEVEL = 10
LISTS = {
    "all": gettext_lazy("All works"),
    "least_typical": gettext_lazy("Least typical"),
    "between": gettext_lazy("Between two groups"),
    "moved": gettext_lazy("Moved here"),
}


class GroupForm(SharedEditForm):
    class Meta:
        model = Group
        fields = ["name", "description", "hidden"]
        field_classes = {"description": TextField}
        widgets = {"description": forms.Textarea(attrs={"rows": 3})}
        help_texts = {"hidden": gettext_lazy("Its works leave the public tree, and can still be found by searching.")}


class NameForm(forms.ModelForm):
    class Meta:
        model = Group
        fields = ["name"]


@curator
@require_safe
def tree(request: Request) -> HttpResponse:
    if atlas := browsing.current(staff=True):
        return redirect("desk:group", atlas.root.id)
    return render(request, "desk/no_tree.html")


@curator
def group(request: Request, pk: int) -> HttpResponse:
    row = get_object_or_404(Group, pk=pk)
    atlas = browsing.current(staff=True)
    branch = atlas and atlas.group(pk)
    form = GroupForm(posted(request), instance=row)
    if branch and not branch.parent:
        del form.fields["hidden"]
    # Saved before anything else, since a retraining may have replaced the tree while the curator was typing.
    if form.is_valid():
        if changes := changed_values(form):
            row.save(update_fields=list(changes))
            label = log.quoted(row.name or (branch.label if branch else row))
            log.record(request, _("Edited the group %s.") % label, request.path, log.differences(form))
        return redirect(request.get_full_path())
    if not atlas:
        raise Http404
    if not branch:
        if succession.unmatched(atlas.version).filter(pk=pk).exists():
            return redirect("desk:unmatched")
        return redirect("desk:group", (atlas.successor(pk) or atlas.root).id)

    form.fields["name"].widget.attrs["placeholder"] = branch.learned_label
    context = {
        "branch": branch,
        "form": form,
        "children": tiles(branch.children),
        "tile": tiles([branch])[0],
        "levels": [(level, level.words[:WORDS_PER_LEVEL]) for level in (*branch.ancestors, branch)],
        "unmatched": succession.unmatched(atlas.version).count(),
        "bulk": BulkForm(),
        **_listed_works(request, branch),
    }
    return render(request, "desk/group.html", context)


def _listed_works(request: Request, branch: "Branch") -> dict[str, Any]:
    """One of the group's lists, as pairs of a work and, where it is torn, its other group and that group's chance."""
    chosen = request.GET.get("list", "")
    context: dict[str, Any] = {"lists": LISTS.items(), "list": chosen if chosen in LISTS else "all"}
    if chosen == "between":
        every = (each for part in branch.children or [branch] for each in part.between(PER_PAGE))
        torn = nlargest(PER_PAGE, every, key=itemgetter(2))
        found = works_by_key(key for key, *_rest in torn)
        return context | {"rows": [(found[key], other, chance) for key, other, chance in torn if key in found]}
    keys: Any = branch.members()
    if chosen == "least_typical":
        keys = branch.least_typical(PER_PAGE)
    elif chosen == "moved":
        keys = Move.objects.filter(group=branch.id).order_by("-moved_at", "pk").values_list("work", flat=True)
    page = page_of(request, keys)
    return context | {"page": page, "rows": [(work, None, None) for work in works_in_order(list(page))]}


@curator
@require_safe
def outline(request: Request) -> HttpResponse:
    """A whole level on one page, for naming many groups in a sitting."""
    atlas = browsing.current(staff=True)
    if not atlas:
        return render(request, "desk/no_tree.html")
    levels = dict(enumerate(group_choice.levels(atlas), 1))
    level = next((level for level in levels if str(level) == request.GET.get("level")), 1)
    page = page_of(request, levels.get(level, []))
    context = {"levels": levels.items(), "level": level, "page": page, "tiles": tiles(list(page))}
    return render(request, "desk/outline.html", context)


@curator
@require_safe
def find(request: Request) -> HttpResponse:
    return HttpResponse(group_choice.options(request.GET.get("q", "")))


@curator
@require_POST
def name(request: Request, pk: int) -> HttpResponse:
    row = get_object_or_404(Group, pk=pk)
    form = NameForm(request.POST, instance=row)
    valid(form)
    if form.has_changed():
        row.save(update_fields=["name"])
        summary = _("Named a group %s.") % log.quoted(row.name) if row.name else _("Removed a group’s name.")
        log.record(request, summary, reverse("desk:group", args=[pk]), log.differences(form))
    return JsonResponse({}) if from_script(request) else back(request)


@curator
@require_POST
def cover(request: Request, pk: int) -> HttpResponse:
    """Sets the cover to the one selected work or, with "clear", leaves it to the model again."""
    row = get_object_or_404(Group, pk=pk)
    if "clear" in request.POST:
        row.cover, summary = None, _("Left a group’s cover to the model.")
    else:
        first, *others = valid(SelectionForm(request.POST))["works"]
        if others:
            raise Refusal(_("Select just one work as the cover."))
        if not first.has_public_image or first.advisory:
            raise Refusal(_("A cover needs a public image and no content advisory."))
        row.cover, summary = first, _("Made %s a group’s cover.") % log.quoted(first)
    row.save(update_fields=["cover"])
    log.record(request, summary, reverse("desk:group", args=[pk]))
    return back(request)
