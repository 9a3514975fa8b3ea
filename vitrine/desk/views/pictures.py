"""Adding, replacing, reordering and removing a work's images."""

from pathlib import Path

from django import forms
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from vitrine.collection import editing
from vitrine.collection.images import BadImage
from vitrine.collection.models import Work
from vitrine.desk import log
from vitrine.desk.access import Refusal, Request, curator, curator_in_steps
from vitrine.desk.forms import valid
from vitrine.limits import heavy

GONE = gettext_lazy("The work no longer has that image.")


class PictureForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Image file"), error_messages={"required": gettext_lazy("Choose an image file first.")}
    )
    replacing = forms.CharField(required=False)


@curator_in_steps
@require_POST
@heavy()
@transaction.atomic
def add(request: Request, pk: int) -> HttpResponse:
    """It waits for its turn to decode before it opens a transaction, which would keep other writers waiting too."""
    work = get_object_or_404(Work, pk=pk)
    values = valid(PictureForm(request.POST, request.FILES))
    file, replacing = values["file"], values["replacing"] or None
    if replacing and replacing not in editing.image_ids(work):
        raise Refusal(GONE)
    try:
        # A large scan is on disk already, and is better read from there.
        on_disk = isinstance(file, TemporaryUploadedFile)
        editing.add_image(work, Path(file.temporary_file_path()) if on_disk else file.read(), replacing)
    except BadImage as error:
        raise Refusal(_("%(file)s can’t be used: %(error)s") % {"file": file.name, "error": error}) from error
    wording = _("Replaced an image of %s.") if replacing else _("Added an image to %s.")
    return _done(request, work, wording, file.name)


@curator
@require_POST
def arrange(request: Request, pk: int) -> HttpResponse:
    """Puts the image named by "first" first, or removes the one named by "remove"."""
    work = get_object_or_404(Work, pk=pk)
    images, first = editing.image_ids(work), request.POST.get("first")
    chosen = first or request.POST.get("remove")
    if chosen not in images:
        raise Refusal(GONE)
    images.remove(chosen)
    editing.edit(work, images=[chosen, *images] if first else images)
    return _done(request, work, _("Changed the main image of %s.") if first else _("Removed an image from %s."), chosen)


def _done(request: Request, work: Work, wording: str, detail: str) -> HttpResponse:
    page = reverse("desk:work", args=[work.pk])
    log.record(request, wording % log.quoted(work), page, [detail])
    return redirect(page)
