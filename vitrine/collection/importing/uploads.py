"""Catalogues sent from the browser. They wait in the database, since a worker may share no disk with the site."""

from datetime import timedelta
from pathlib import Path

from django.core.files import File
from django.utils import timezone

from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.values import text
from vitrine.collection.models import CatalogueUpload

MAX_BYTES = 2 * 1024**3
PIECE_BYTES = 4 * 1024**2
KEPT_FOR = timedelta(days=7)
_SCHEME = "upload:"


def store(file: File) -> str:
    """Keeps the file, and returns the name by which it is a source: "upload:", a number, "/" and its own name."""
    if file.size > MAX_BYTES:
        raise SourceError(f"The file is over the limit of {MAX_BYTES // 1024**2:,} MB. Import it with import_works.")
    name = text(Path(file.name or "").name)[-60:].lstrip(".") or "catalogue"
    upload = CatalogueUpload.objects.create(name=name)
    file.seek(0)
    while piece := file.read(PIECE_BYTES):
        upload.pieces.create(data=piece)
    return f"{_SCHEME}{upload.pk}/{name}"


def is_upload(source: str) -> bool:
    return source.startswith(_SCHEME)


def copy_to(source: str, folder: Path) -> Path:
    number = source.removeprefix(_SCHEME).partition("/")[0]
    upload = CatalogueUpload.objects.filter(pk=number).first() if number.isdecimal() else None
    if upload is None:
        raise SourceError("The upload has expired. Send the file again.")
    path = folder / upload.name
    with path.open("wb") as file:
        for piece in upload.pieces.order_by("pk").only("pk", "upload"):
            file.write(upload.pieces.values_list("data", flat=True).get(pk=piece.pk))
    return path


def delete_expired() -> None:
    CatalogueUpload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
