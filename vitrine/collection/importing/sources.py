"""Opening a source: a path, an address or an upload."""

import re
import tempfile
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urljoin, urlsplit

from vitrine.collection.importing import uploads
from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.files import Archive, Folder
from vitrine.collection.importing.options import Options
from vitrine.collection.models import AllowedHost

if TYPE_CHECKING:
    from vitrine.collection.importing.fetching import Fetcher

MAX_CATALOGUE_BYTES = 8 * 1024**3
# Some servers of Linked Art and IIIF send a web page unless asked for data.
ACCEPT_DATA = "application/ld+json, application/json, */*;q=0.8"


class Document(NamedTuple):
    """A catalogue file on disk. `name` is its name in the source's folder, or its address."""

    name: str
    path: Path
    next_page: str = ""

    @property
    def is_remote(self) -> bool:
        return is_url(self.name)

    @property
    def suffix(self) -> str:
        return PurePosixPath(urlsplit(self.name).path if self.is_remote else self.name).suffix.lower()

    @property
    def base(self) -> str:
        return self.name if self.is_remote else self.name.rpartition("/")[0]


def is_url(text: str) -> bool:
    return bool(re.match(r"https?://", text, re.I))


def address(reference: str, base: str) -> str:
    """The URL that a reference means, or "" if it means a file."""
    try:
        return reference if is_url(reference) else urljoin(base, reference) if is_url(base) else ""
    except ValueError:
        raise SourceError("not a valid address") from None


class Source:
    """What readers work with. `document` is the one file named, or None for a folder or an archive."""

    document: Document | None = None

    def __init__(self, options: Options, cleanup: ExitStack, hurried: bool) -> None:
        self.options, self.cleanup, self.hurried = options, cleanup, hurried
        self.scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="vitrine-import-")))
        self.folder = Folder(self.scratch, confined=True)
        self.allowed_hosts = list(AllowedHost.objects.values_list("host", flat=True)) if options.confined else None
        self.notes: dict[str, None] = {}

    def note(self, message: str) -> None:
        """Tells the user something about the source as a whole, once."""
        self.notes[message] = None

    @cached_property
    def fetcher(self) -> "Fetcher":
        from vitrine.collection.importing.fetching import Fetcher

        fetcher = Fetcher(self.allowed_hosts, self.hurried)
        self.cleanup.enter_context(fetcher.client)
        return fetcher

    def new_file(self) -> Path:
        return self.scratch / f".{uuid.uuid4().hex}"

    @contextmanager
    def linked(self, reference: str, base: str = "") -> Iterator[Document]:
        """A further document that one of the source's documents points to."""
        path = self.new_file()
        try:
            if url := address(reference, base):
                response = self.fetcher.download(url, path, MAX_CATALOGUE_BYTES, ACCEPT_DATA)
                document = Document(str(response.url), path, response.links.get("next", {}).get("url", ""))
            else:
                name = self.folder.find(reference, base)
                document = Document(name, self.folder.path(name))
        except SourceError as error:
            raise SourceError(f"{reference} can't be read: {error}.") from None
        try:
            yield document
        finally:
            path.unlink(missing_ok=True)


@contextmanager
def opened(name: str, options: Options, hurried: bool = False) -> Iterator[Source]:
    """`hurried` is for when someone is waiting on a page: downloads get one short try."""
    with ExitStack() as cleanup:
        source = Source(options, cleanup, hurried)
        if is_url(name):
            source.document = cleanup.enter_context(source.linked(name))
        elif uploads.is_upload(name):
            path = uploads.copy_to(name, source.scratch)
            source.document = Document(path.name, path)
        elif options.confined:
            raise SourceError("Upload a file, or give an address that starts with http:// or https://.")
        else:
            path = Path(name).expanduser()
            if not path.exists():
                raise SourceError(f"There is no file or folder at {name}.")
            source.folder = Folder(path if path.is_dir() else path.parent, confined=False)
            source.document = None if path.is_dir() else Document(path.name, path)
        if source.document and (archive := _archive(source.document)):
            source.folder = Archive(cleanup.enter_context(archive), source.new_file())
            source.document = None
        yield source


def _archive(document: Document) -> zipfile.ZipFile | None:
    """The document as a ZIP file, unless it is none or is a spreadsheet, which are ZIP files too."""
    try:
        archive = zipfile.ZipFile(document.path)
    except zipfile.BadZipFile:
        if document.suffix == ".zip":
            raise SourceError(f"{document.name} is not a whole ZIP file.") from None
        return None
    except OSError as error:
        raise SourceError(f"{document.name} can't be read: {error.strerror}.") from None
    if {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist()):
        return archive
    archive.close()
    return None
