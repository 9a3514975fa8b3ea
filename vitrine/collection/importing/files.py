"""The files that a source may reach: a folder's, or an archive's."""

import os
import posixpath
import re
import threading
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from vitrine.collection.importing.errors import SourceError

MAX_ARCHIVE_BYTES = 50 * 1024**3
MAX_ARCHIVE_FILES = 1_000_000
# Pictures hardly compress, and catalogues by some tens to one.
MAX_EXPANSION = 200
SMALL_ARCHIVE_BYTES = 100 * 1024**2
# How many files are looked through for one that isn't where the catalogue says.
MAX_SEARCHED = 200_000
PICTURES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".jp2", ".j2k", ".jpx", ".gif", ".bmp", ".avif")


class Folder:
    """Names are paths from `root`, with forward slashes. A confined folder reaches nothing outside itself."""

    def __init__(self, root: Path, confined: bool) -> None:
        self.root, self.confined = root.resolve(), confined

    def names(self) -> Iterator[str]:
        for folder, subfolders, files in os.walk(self.root):
            subfolders[:] = sorted(filter(_is_content, subfolders))
            for name in sorted(filter(_is_content, files)):
                yield Path(folder, name).relative_to(self.root).as_posix()

    def path(self, name: str) -> Path:
        return self.root / name

    def has(self, name: str) -> bool:
        return os.path.isfile(self.root / name)  # noqa: PTH113 (it takes any name without raising)

    def find(self, reference: str, base: str) -> str:
        """The name of the file that a catalogue in the folder `base` means by `reference`."""
        written = (unquote(reference[7:]) if reference.startswith("file://") else reference).replace("\\", "/")
        name = posixpath.normpath(posixpath.join(base, written))
        outside = name.startswith(("/", "../")) or bool(re.match(r"[A-Za-z]:", name))
        if not (outside and self.confined) and self.has(name):
            return name
        # A static site keeps its catalogue in a subfolder, and writes paths from its own top.
        if written.startswith("/") and not self.confined and self.has(from_top := f"..{written}"):
            return from_top
        # The folder was moved, or made where letter case doesn't count. One path must end with the other.
        wanted = _folded(posixpath.normpath(written))
        matches = [
            candidate
            for candidate in self._by_file_name.get(wanted.rpartition("/")[2], ())
            if _folded(candidate).endswith(wanted) or wanted.endswith(_folded(candidate))
        ]
        matches = matches or [
            candidate
            for candidate in self.pictures_named(wanted)
            if _folded(candidate.rpartition(".")[0]).endswith(wanted)
        ]
        if len(matches) == 1 and not name.startswith("../"):
            return matches[0]
        if len(matches) > 1:
            raise SourceError(f"it could be {matches[0]} or {matches[1]}")
        raise SourceError("it is outside the upload" if outside and self.confined else "no such file")

    def pictures_named(self, stem: str) -> list[str]:
        """The pictures with this name and any ending."""
        file_names = (_folded(stem).rpartition("/")[2] + ending for ending in PICTURES)
        return [name for file_name in file_names for name in self._by_file_name.get(file_name, ())]

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for name in islice(self.names(), MAX_SEARCHED):
            index[_folded(name).rpartition("/")[2]].append(name)
        return index


class Archive(Folder):
    """A ZIP file, whose members are unpacked into `root` as they are asked for."""

    def __init__(self, archive: zipfile.ZipFile, root: Path) -> None:
        super().__init__(root, confined=True)
        check_archive(archive)
        self.archive = archive
        self.members = {_member_name(member): member for member in archive.infolist() if not member.is_dir()}
        self.unpacked: dict[str, Path] = {}
        self.lock = threading.Lock()

    def names(self) -> Iterator[str]:
        return (name for name in sorted(self.members) if all(map(_is_content, name.split("/"))))

    def has(self, name: str) -> bool:
        return name in self.members

    def path(self, name: str) -> Path:
        with self.lock:
            if name not in self.unpacked:
                # `extract` keeps a member inside the folder whatever its name, and makes no links.
                try:
                    self.unpacked[name] = Path(self.archive.extract(self.members[name], self.root))
                except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
                    reason = "it needs a password" if self.members[name].flag_bits & 1 else error
                    raise SourceError(f"{name} can't be unpacked: {reason}") from None
            return self.unpacked[name]


def check_archive(archive: zipfile.ZipFile) -> None:
    """Goes by the sizes that members declare, past which `zipfile` doesn't unpack."""
    members = archive.infolist()
    size, packed = sum(each.file_size for each in members), sum(each.compress_size for each in members)
    if len(members) > MAX_ARCHIVE_FILES:
        raise SourceError(f"The archive holds {len(members):,} files; the limit is {MAX_ARCHIVE_FILES:,}.")
    limit = min(MAX_ARCHIVE_BYTES, max(SMALL_ARCHIVE_BYTES, packed * MAX_EXPANSION))
    if size > limit:
        raise SourceError(f"The archive unpacks to {size // 1024**2:,} MB; its limit is {limit // 1024**2:,} MB.")


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    # macOS writes names in UTF-8 without the flag that says so, and `zipfile` then reads them as code page 437.
    if not member.flag_bits & 0x800 and "\ufffd" not in (
        unicode := name.encode("cp437", "replace").decode(errors="replace")
    ):
        name = unicode
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/")


def _is_content(name: str) -> bool:
    return not name.startswith((".", "~$", "__MACOSX"))


def _folded(name: str) -> str:
    return "/" + unicodedata.normalize("NFC", name).casefold().lstrip("/")
