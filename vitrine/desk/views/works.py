"""Finding records, public or not, and the lists that help cataloguing."""

from typing import Any, NamedTuple

from django import forms
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from vitrine.collection.models import Work, WorkQuerySet
from vitrine.desk.access import Request, curator
from vitrine.desk.showing import page_of
from vitrine.desk.views.bulk import BulkForm

SEARCHED = ("title", "identifier", "accession_number")


class Listing(NamedTuple):
    label: Any
    condition: Q
    advice: Any = ""


LISTINGS = {
    "all": Listing(_("All works"), Q()),
    "unpublished": Listing(_("Unpublished"), Q(published=False)),
    "highlights": Listing(_("Highlights"), Q(highlight=True), _("These lead the home page.")),
    "no_tags": Listing(_("No tags"), Q(tags=[], accepted_tags=[])),
    "no_image": Listing(_("No image"), Q(cover=None)),
    "copyright": Listing(
        _("In copyright, to decide"),
        # Any decision on the size, even to keep it, is recorded as an edit of that field.
        Q(in_copyright=True, cover__isnull=False, image_withheld=False, image_max_size__isnull=False)
        & ~Q(edited_fields__icontains='"image_max_size"'),
        _(
            "The catalogue says that these are in copyright, so visitors see only a small image. "
            "Select works, then keep the image small, allow the full size, or withhold it."
        ),
    ),
    "capped": Listing(_("Small image only"), Q(image_max_size__isnull=False)),
    "withheld": Listing(_("Image withheld"), Q(image_withheld=True)),
    "advisory": Listing(_("Content advisory"), ~Q(advisory="")),
    "undescribed": Listing(_("No machine description"), Q(no_machine_description=True)),
    "moved": Listing(_("Moved by a curator"), Q(move__isnull=False)),
    "edited": Listing(_("Edited by a curator"), ~Q(edited_fields=[]), _("Imports leave the edited fields alone.")),
}


class FindForm(forms.Form):
    q = forms.CharField(
        label=_("Title, artist, id or accession number"), required=False, max_length=200, widget=forms.SearchInput
    )
    show = forms.ChoiceField(
        label=_("Show"), required=False, choices={name: listing.label for name, listing in LISTINGS.items()}
    )

    @property
    def listing(self) -> Listing:
        return LISTINGS[self.cleaned_data.get("show") or "all"]

    def works(self) -> WorkQuerySet:
        """Matched in the database, since the search index holds nothing that is unpublished."""
        if not self.is_valid():
            return Work.objects.none().order_by("pk")
        works = Work.objects.filter(self.listing.condition)
        for word in self.cleaned_data["q"].split():
            by_artist = Work.makers.through.objects.filter(artist__name__icontains=word).values("work")
            anywhere = {f"{name}__icontains": word for name in SEARCHED}
            works = works.filter(Q(pk__in=by_artist, **anywhere, _connector=Q.OR))
        return works.order_by("pk")


def count(listing: str) -> int:
    return Work.objects.filter(LISTINGS[listing].condition).count()


@curator
@require_safe
def works(request: Request) -> HttpResponse:
    form = FindForm(request.GET)
    page = page_of(request, form.works().select_related("cover"))
    return render(request, "desk/works.html", {"form": form, "page": page, "bulk": BulkForm()})
