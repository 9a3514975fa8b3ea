"""Finding records, public or not."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from vitrine.desk import listings
from vitrine.desk.access import Request, curator
from vitrine.desk.listings import LISTINGS
from vitrine.desk.showing import page_of, works_in_order
from vitrine.desk.views.bulk import BulkForm


class FindForm(forms.Form):
    q = forms.CharField(
        label=_("Title, artist, id or accession number"), required=False, max_length=200, widget=forms.SearchInput
    )
    show = forms.ChoiceField(
        label=_("Show"), required=False, choices={name: listing.label for name, listing in LISTINGS.items()}
    )

    @property
    def asked(self) -> tuple[str, str]:
        """The listing's name and the text."""
        return self.cleaned_data.get("show") or "all", self.cleaned_data.get("q", "")


@curator
@require_safe
def works(request: Request) -> HttpResponse:
    form = FindForm(request.GET)
    page = page_of(request, listings.keys(*form.asked) if form.is_valid() else [])
    context = {
        "form": form,
        "listing": LISTINGS[form.asked[0]],
        "page": page,
        "works": works_in_order(list(page)),
        "bulk": BulkForm(),
    }
    return render(request, "desk/works.html", context)
