"""From cells, as people and programs fill them, to text, lists and verdicts."""

import ast
import html
import json
import re
import unicodedata
from collections.abc import Mapping
from html.parser import HTMLParser
from typing import Any

from django.conf import settings

YES = frozenset(
    {"yes", "y", "true", "t", "1", "1.0", "public", "published", "accessible to public", "✓"}
    | {"ja", "oui", "sí", "sì", "si", "sim", "tak", "да", "wahr", "vrai", "waar", "vero", "verdadero"}
)
NO = frozenset(
    {"no", "n", "false", "f", "0", "0.0", "none"}
    | {"nein", "non", "nee", "nej", "não", "nie", "нет", "falsch", "faux", "onwaar", "falso"}
)
NULLS = frozenset({"NULL", "\\N", "#N/A", "NaN", "nan"})
# Where an object stands for a value, these keys hold its words.
LABEL_KEYS = (
    *("term", "name", "displayName", "displayname", "@value", "value", "text", "tag", "title", "label"),
    *(
        "o:label",
        "display_title",
        "fc",
        "namePart",
        "roleTerm",
        "content",
        "creator",
        "agent",
        "date",
        "period",
        "description",
        "url",
    ),
)
LINK_KEYS = ("url", "src", "href", "baseimageurl", "path", "file", "filename", "value", "@id", "id")

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_LINE_BREAK = re.compile(r"\r\n?|[\x0b\x0c]|_x000D_\n?")
_LANGUAGE = re.compile(r"(?!id$)[a-z]{2}(?:[-_][A-Za-z]{2,4})?|none")
_BLOCKS = ("p", "div", "li", "ul", "ol", "tr", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")
_TAG = re.compile(rf"</[a-z]\w*>|<(?:{'|'.join(_BLOCKS)}|br|hr|img|a|i|b|em|strong|span)(?:\s[^<>]*)?/?>|<!--", re.I)
_ENTITY = re.compile(r"&(?:\w+|#\d+|#x[0-9a-fA-F]+);")
_BETWEEN_LINKS = re.compile(
    r"[|\n]|;\s+|[;,]\s*(?=https?://)|(?:(?<=\.(?:jpg|png|tif|gif|jp2))|(?<=\.(?:jpeg|tiff|webp)))[;,](?=[^=]*$)", re.I
)


def text(cell: Any) -> str:
    """One tidy string. Several values are joined."""
    if isinstance(cell, str):
        if not (cell.isascii() and cell.isprintable()) or "_x000D_" in cell:
            cell = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", _LINE_BREAK.sub("\n", cell)))
        cell = cell.strip()
        return "" if cell in NULLS else cell
    if isinstance(cell, list):
        return "; ".join(filter(None, map(text, cell)))
    if isinstance(cell, dict):
        return text(meant(cell))
    return "" if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)


def meant(cell: dict[str, Any]) -> Any:
    """The value that an object stands for: its words, or one of its translations. None if it is no such object."""
    if is_translated(cell):
        return in_best_language(cell)
    if "value" in cell and "label" in cell:
        return cell["value"]
    return next((cell[key] for key in LABEL_KEYS if cell.get(key) not in (None, "", [])), None)


def is_translated(cell: dict[str, Any]) -> bool:
    return "en" in cell or (bool(cell) and all(map(_LANGUAGE.fullmatch, cell)))


def in_best_language(texts: Mapping[str, Any]) -> Any:
    """Of texts by language tag: those in the site's language, else in English, else in none, else in the first."""
    for wanted in settings.LANGUAGE_CODE[:2], "en", "none", "":
        for language, found in texts.items():
            if found and (language or "none").lower().startswith(wanted):
                return found
    return []


def first_text(cell: Any) -> str:
    """For a field that holds one value. Of several, such as a title and its translations, the first that suits."""
    if not isinstance(cell, list):
        return text(cell)
    by_language: dict[str, str] = {}
    for entry in cell:
        language = text(entry.get("language") or entry.get("@language")) if isinstance(entry, dict) else ""
        by_language[language] = by_language.get(language) or text(entry)
    return in_best_language(by_language) or ""


def whole_text(cell: Any) -> str:
    """As `text`, but nested data is kept whole, as JSON."""
    if (isinstance(cell, dict) and cell) or (isinstance(cell, list) and any(isinstance(x, list | dict) for x in cell)):
        return text(json.dumps(cell, ensure_ascii=False, default=str))
    return text(cell)


def entries(cell: Any, separator: str = "") -> list[Any]:
    """A list column's entries, empty ones included. A comma separates only when asked: names hold commas."""
    cell = structured(cell)
    # Of a tree of subjects, the leaves.
    if isinstance(cell, dict) and isinstance(cell.get("children"), list):
        return [leaf for child in cell["children"] for leaf in entries(child, separator)]
    if isinstance(cell, dict) and "role" not in cell:
        return entries(meant(cell), separator)
    if not isinstance(cell, str):
        return cell if isinstance(cell, list) else [cell]
    cell = text(cell)
    if separator == "," or (not separator and "|" not in cell):
        # Not within brackets, nor at the end of an entity such as &amp;
        return re.split(rf"(?:{separator or '(?<!&amp);'})(?![^()]{{0,200}}\))|\n", cell)
    return cell.replace("\n", separator or "|").split(separator or "|")


def items(cell: Any, separator: str = "") -> list[str]:
    return [item for item in map(text, entries(cell, separator)) if item]


def links(cell: Any) -> list[str]:
    """The paths and addresses in an image column."""
    cell = structured(cell)
    if isinstance(cell, dict):
        return links(next((cell[key] for key in LINK_KEYS if cell.get(key)), None))
    if isinstance(cell, list):
        return [link for entry in cell for link in ([text(entry)] if isinstance(entry, str) else links(entry)) if link]
    return [link.strip() for link in _BETWEEN_LINKS.split(text(cell)) if link.strip()]


def flag(cell: Any) -> bool | None:
    """True for a clear yes, False for a clear no, and None for anything else."""
    word = text(cell).casefold()
    return True if word in YES else False if word in NO else None


def is_raised(cell: Any) -> bool:
    """For a column that restricts: anything but nothing or a clear no."""
    return bool(text(cell)) and flag(cell) is not False


def without_html(words: str) -> str:
    if "&" in words and not _TAG.search(words):
        words = _ENTITY.sub(lambda entity: html.unescape(entity[0]), words)
    if "<" not in words or not _TAG.search(words):
        return words
    parser = _TextOfHtml()
    parser.feed(words)
    parser.close()
    lines = (" ".join(line.split()) for line in "".join(parser.pieces).split("\n"))
    return text(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)))


class _TextOfHtml(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.in_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.in_code = tag in ("script", "style")
        self.pieces.append("\n" if tag == "br" else "\n\n" if tag in _BLOCKS else " " if tag == "td" else "")

    def handle_endtag(self, tag: str) -> None:
        self.in_code = False
        self.pieces.append("\n\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if not self.in_code:
            self.pieces.append(data)


def structured(cell: Any) -> Any:
    """A list that a script wrote into a cell, in JSON's or Python's notation, as that list."""
    if isinstance(cell, str) and re.fullmatch(r"\s*\[\s*(?:[\"'{].*)?\]\s*", cell, re.S):
        for parse in json.loads, ast.literal_eval:
            try:
                return list(parse(cell.strip()))
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    return cell
