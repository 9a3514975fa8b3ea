"""The desk's sections and the tabs in each."""

from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from vitrine.desk.access import Request


class Section(NamedTuple):
    """Pages are given by URL name. `within` gives each page that has no tab of its own the tab that it is under."""

    label: Any
    tabs: dict[str, Any]
    within: dict[str, str] = {}
    admins_only: bool = False


class Link(NamedTuple):
    label: Any
    url: str
    current: bool


SECTIONS = [
    Section(_("Desk"), {"home": _("Desk")}),
    Section(
        _("Groups"),
        {"tree": _("Tree"), "outline": _("Name groups"), "unmatched": _("Unmatched")},
        {"group": "tree"},
    ),
    Section(
        _("Tags"),
        {"tags": _("By tag"), "review_works": _("By work"), "decisions": _("Decided")},
        {"review_tag": "tags"},
    ),
    Section(
        _("Works"),
        {
            "works": _("Records"),
            "duplicates": _("Duplicates"),
            "misfits": _("Misfits"),
            "empty_searches": _("Empty searches"),
        },
        {"work": "works"},
    ),
    Section(_("Words"), {"words": _("Words")}, {"sense": "words"}),
    Section(
        _("Data"),
        {"imports": _("Import"), "columns": _("Other columns"), "exports": _("Export"), "tokens": _("API tokens")},
        dict.fromkeys(["import_preview", "import_draft", "import_report"], "imports"),
    ),
    Section(_("Log"), {"log": _("Log")}),
    Section(
        _("Model"),
        {"training": _("Training"), "versions": _("Versions"), "status": _("Status")},
        {"job": "training", "version": "versions", "preview": "versions"},
        admins_only=True,
    ),
    Section(
        _("Access"),
        {"staff": _("Staff"), "hosts": _("Allowed hosts")},
        {"reset_password": "staff"},
        admins_only=True,
    ),
]


def menu(request: Request) -> dict[str, list[Link]]:
    page = request.resolver_match.url_name if request.resolver_match else ""
    sections, tabs = [], []
    for section in SECTIONS:
        if request.user.is_superuser if section.admins_only else request.user.is_staff:
            tab = section.within.get(page or "", page)
            links = [Link(label, reverse(f"desk:{name}"), name == tab) for name, label in section.tabs.items()]
            sections.append(Link(section.label, links[0].url, tab in section.tabs))
            if tab in section.tabs and len(links) > 1:
                tabs = links
    return {"sections": sections, "tabs": tabs}
