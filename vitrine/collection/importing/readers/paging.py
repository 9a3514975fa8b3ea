"""Finding the next page of an API's reply."""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from vitrine.collection.importing.sources import address, is_url

_HOLDERS = ("pagination", "info", "links", "_links", "meta", "paging", "view", "response")
_LINKS = ("next", "next_url", "nextUrl", "next_page", "nextPage", "next_page_url", "hydra:next")
_TOTALS = ("total", "totalrecords", "total_count", "totalCount", "totalResults", "rowCount", "found", "count")
_CURSORS = {"nextCursor": "cursor", "next_cursor": "cursor", "nextCursorMark": "cursorMark"}
_OFFSETS = ("skip", "offset", "start", "from")


def next_page(url: str, reply: Any, count: int) -> str:
    """A link in the reply; or else, where it gives a total and the position it starts from, the next position."""
    if not isinstance(reply, dict):
        return ""
    holders = [reply, *(reply[key] for key in _HOLDERS if isinstance(reply.get(key), dict))]
    holders += [holder["parameters"] for holder in holders if isinstance(holder.get("parameters"), dict)]
    facts = {key: value for holder in holders for key, value in holder.items()}
    for key in _LINKS:
        link = facts.get(key)
        if isinstance(link, dict):
            link = link.get("id") or link.get("@id") or link.get("href")
        if isinstance(link, str) and (is_url(link) or link.startswith(("/", "?"))):
            return address(link, url)
    for key, parameter in _CURSORS.items():
        if isinstance(facts.get(key), str):
            return with_query(url, {parameter: facts[key]})
    facts.update(parse_qsl(urlsplit(url).query))
    total = _number(facts, _TOTALS)[1]
    name, offset = _number(facts, _OFFSETS)
    if name or "parameters" in facts:
        return with_query(url, {name or "skip": offset + count}) if offset + count < total else ""
    name, page = _number(facts, ("page", "p", "current_page"))
    pages = _number(facts, ("pages", "total_pages", "totalPages", "last_page"))[1]
    is_more = page < pages if pages else count < total
    return with_query(url, {name.removeprefix("current_"): page + 1}) if name and is_more else ""


def with_query(url: str, changes: dict[str, Any]) -> str:
    parts = urlsplit(url)
    kept = [(key, value) for key, value in parse_qsl(parts.query, keep_blank_values=True) if key not in changes]
    return parts._replace(query=urlencode([*kept, *changes.items()])).geturl()


def _number(facts: dict[str, Any], names: tuple[str, ...]) -> tuple[str, int]:
    return next(((name, int(facts[name])) for name in names if str(facts.get(name)).isdecimal()), ("", 0))
