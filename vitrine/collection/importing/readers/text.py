"""Opening a file as text."""

import re
from collections.abc import Iterator
from typing import TextIO

from vitrine.collection.importing.errors import SourceError
from vitrine.collection.importing.sources import Document, Source

SAMPLE_BYTES = 8 * 1024**2
MAX_LINE = 32 * 1024**2
_UNDECODED = re.compile("[\udc80-\udcff]")


def open_text(document: Document, source: Source) -> TextIO:
    encoding = source.options.encoding or _encoding(document, source)
    try:
        file = document.path.open(encoding=encoding, errors="surrogateescape", newline="")
        if file.read(1) != "\ufeff":
            file.seek(0)
    except LookupError:
        raise SourceError(f"There is no encoding called “{encoding}”. Try utf-8, utf-16 or windows-1252.") from None
    return file


def lines(file: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
        if len(line) == MAX_LINE:
            raise SourceError(f"Line {number:,} is longer than {MAX_LINE:,} characters.")
        if not line.isascii() and _UNDECODED.search(line):
            raise SourceError(f"Line {number:,} is not valid {file.encoding}. Give the file's encoding (--encoding).")
        yield line


def _encoding(document: Document, source: Source) -> str:
    from charset_normalizer import from_bytes

    with document.path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES)
    if len(sample) == SAMPLE_BYTES:
        # An even cut beside an ASCII byte splits no character in any of these encodings.
        end = max(sample.rfind(b"\n"), sample.rfind(b" "), 0)
        sample = sample[: end + end % 2]
    candidates = ["utf_8", "utf_16", "cp1252", *(["utf_16_le", "utf_16_be"] if b"\0" in sample[:2] else [])]
    best = from_bytes(sample, cp_isolation=candidates, threshold=1e9, preemptive_behaviour=False).best()
    if best is None:
        raise SourceError(
            f"{document.name} is not text in UTF-8, UTF-16 or Windows-1252. Give its encoding (--encoding)."
        )
    if best.encoding == "cp1252" and not sample.isascii():
        source.note(f"{document.name} was read as Windows-1252. If its accents look wrong, give its encoding.")
    return best.encoding
