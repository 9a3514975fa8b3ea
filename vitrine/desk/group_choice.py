"""Choosing one group of the live tree, which may have tens of thousands."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from django import forms
from django.forms.utils import flatatt
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from vitrine.search import browsing

if TYPE_CHECKING:
    from vitrine.search.browsing.atlas import Atlas
    from vitrine.search.browsing.branch import Branch

MOST_LISTED = 400
MOST_FOUND = 50


class GroupSelect(forms.Widget):
    """A menu of the upper levels, and a box with which forms.js finds any other group."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        return format_html(
            '<span class="group-choice"><input type="search" class="scripted" data-find="{}" placeholder="{}" '
            'aria-label="{}" autocomplete="off"><select name="{}"{}>{}</select></span>',
            *(reverse("desk:find_groups"), _("Find by name"), _("Find a group by its name")),
            *(name, flatatt(attrs or {}), options(chosen=value)),
        )


class GroupField(forms.IntegerField):
    """A `Branch` other than the root."""

    widget = GroupSelect
    default_error_messages = {"required": _("Choose a group first.")}

    def clean(self, value: Any) -> "Branch | None":
        if (pk := super().clean(value)) is None:
            return None
        atlas = browsing.current(staff=True)
        if not ((branch := atlas and atlas.group(pk)) and branch.parent):
            raise forms.ValidationError(_("That group is no longer in the tree."))
        return branch


def levels(atlas: "Atlas") -> Iterator[list["Branch"]]:
    """Each level below the root, in the order of its parents."""
    level = atlas.root.children
    while level:
        yield level
        level = [child for branch in level for child in branch.children]


def options(text: str = "", chosen: int | None = None) -> SafeString:
    """The menu's entries: the groups whose label has every word of the text or, without one, an outline."""
    atlas = browsing.current(staff=True)
    if atlas is None:
        return _options([("", _("There are no groups yet"))])
    if words := text.casefold().split():
        every = (branch for level in levels(atlas) for branch in level)
        found = (branch for branch in every if all(word in branch.label.casefold() for word in words))
        return _options([*map(_placed, islice(found, MOST_FOUND))] or [("", _("No group has that name"))])
    depth = listed = 0
    for level in levels(atlas):
        listed += len(level)
        if listed > MOST_LISTED:
            break
        depth += 1
    branch = atlas.group(chosen) if chosen else None
    first = _placed(branch) if branch and branch.parent else ("", _("Choose a group…"))
    return _options([first, *_outline(atlas.root, depth)])


def _placed(branch: "Branch") -> tuple[int, str]:
    above = "".join(f" ‹ {each.label}" for each in reversed(branch.ancestors[1:]))
    return branch.id, f"{branch.label} ({branch.count}){above}"


def _outline(parent: "Branch", depth: int) -> Iterator[tuple[int, str]]:
    for branch in parent.children if depth else ():
        yield branch.id, "\N{EM SPACE}" * len(parent.ancestors) + f"{branch.label} ({branch.count})"
        yield from _outline(branch, depth - 1)


def _options(entries: Iterable[tuple[Any, Any]]) -> SafeString:
    return format_html_join("", '<option value="{}">{}</option>', entries)
