"""The things that a query is made of, each with its spelling in a URL.

    q=horse "still life" -dog (blue sky)^2    words, an exact phrase, a negation, a weight
    region=3@work:1975.1.141                  a stored region, by its number
    box=0.1,0.2,0.5,0.6@upload:TOKEN          left, top, right, bottom in 0..1, on a work or an upload
    picture=work:1975.1.141                   a whole picture
    colour=2255aa  colour=2255aa@0.5,0.1,0.3  a colour, optionally with x, y and share of the picture ("@,,0.3")

All but words take the prefixes "-" (negated) and "2*" (weight), in that order.
"""

import re
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from django.utils.translation import gettext as _

MIN_WEIGHT, MAX_WEIGHT = 0.1, 10.0

NUMBER = r"[0-9]{1,6}(?:\.[0-9]{1,20})?"
MODIFIERS = re.compile(rf"(-?)(?:({NUMBER})\*)?(.*)", re.DOTALL)
SOURCE = r"(work|upload):(.+)"
# A minus negates only at the start of a word, so "Saint-Denis" and "Yokkaichi - evening" are plain text.
OPERATOR = re.compile(
    rf"""(?<!\S)(?P<minus>-)?
    (?: "(?P<quoted>[^"]*)"
      | \((?P<run>[^()"]*)\) (?(minus)|(?=\^{NUMBER}))
      | (?P<word>[^\s"^-][^\s"^]*) (?(minus)|(?=\^{NUMBER}))
    )(?:\^(?P<weight>{NUMBER}))?""",
    re.VERBOSE,
)
CURLY_QUOTES = str.maketrans("“”„«»", '"""""')


class QueryError(ValueError):
    """A query that is malformed or past a limit. The message is fit to show to a visitor."""


class Source(NamedTuple):
    """Whose picture: a work by its identifier, or a visitor's upload by its token."""

    kind: Literal["work", "upload"]
    key: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.key}"


@dataclass(frozen=True, kw_only=True)
class BaseItem:
    param: ClassVar[str]
    negated: bool = False
    weight: float = 1.0

    def __post_init__(self) -> None:
        if not MIN_WEIGHT <= self.weight <= MAX_WEIGHT:
            raise QueryError(
                _("A weight must be between %(min)g and %(max)g.") % {"min": MIN_WEIGHT, "max": MAX_WEIGHT}
            )

    def _prefixed(self, body: str) -> str:
        return "-" * self.negated + (f"{self.weight:g}*" if self.weight != 1 else "") + body


@dataclass(frozen=True)
class Words(BaseItem):
    """A run of words. With `exact`, a record must hold them in this order."""

    param = "q"
    text: str
    exact: bool = False

    def __str__(self) -> str:
        """Operators apply to one word or to a quotation, so brackets hold a loose run that has some."""
        text = f'"{self.text}"' if self.exact else self.text
        if not self.exact and (self.negated or self.weight != 1) and re.search("[ ()]", text):
            text = f"({' '.join(re.sub('[()]', ' ', text).split())})"
        return "-" * self.negated + text + (f"^{self.weight:g}" if self.weight != 1 else "")


@dataclass(frozen=True)
class Region(BaseItem):
    param = "region"
    source: Source
    number: int

    def __str__(self) -> str:
        return self._prefixed(f"{self.number}@{self.source}")


@dataclass(frozen=True)
class Box(BaseItem):
    param = "box"
    source: Source
    edges: tuple[float, float, float, float]

    def __post_init__(self) -> None:
        super().__post_init__()
        left, top, right, bottom = self.edges
        if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
            raise QueryError(_("A box needs left, top, right and bottom edges between 0 and 1, in that order."))

    def __str__(self) -> str:
        return self._prefixed(f"{','.join(map(_decimal, self.edges))}@{self.source}")


@dataclass(frozen=True)
class Picture(BaseItem):
    param = "picture"
    source: Source

    def __str__(self) -> str:
        return self._prefixed(str(self.source))


@dataclass(frozen=True)
class Colour(BaseItem):
    """`place` is x and y from the top left, and `size` the share of the picture, all in 0..1."""

    param = "colour"
    rgb: tuple[int, int, int]
    place: tuple[float, float] | None = None
    size: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(0 <= value <= 1 for value in self.place or ()) or not (self.size is None or 0 < self.size <= 1):
            raise QueryError(_("A colour's place and size must be between 0 and 1."))

    @property
    def hex(self) -> str:
        return bytes(self.rgb).hex()

    def __str__(self) -> str:
        x, y = map(_decimal, self.place) if self.place else ("", "")
        where = f"@{x},{y},{_decimal(self.size) if self.size else ''}" if self.place or self.size else ""
        return self._prefixed(self.hex + where)


Item = Words | Region | Box | Picture | Colour
PICTURE_PARAMS = (Region.param, Box.param, Picture.param, Colour.param)


def parse_words(text: str) -> list[Words]:
    """Never fails on its syntax: a stray quotation mark or minus is just punctuation."""
    text = " ".join(text.translate(CURLY_QUOTES).split())
    items: list[Words] = []
    start = 0
    for match in OPERATOR.finditer(text):
        items += _loose(text[start : match.start()])
        start = match.end()
        words = (match["quoted"] or "").strip() or _plain(re.sub("[()]", " ", match["run"] or match["word"] or ""))
        if any(map(str.isalnum, words)):
            weight = float(match["weight"] or 1)
            items.append(Words(words, match["quoted"] is not None, negated=bool(match["minus"]), weight=weight))
    # Text with no word in it is still a search, and finds nothing rather than everything.
    return items + _loose(text[start:]) or ([Words(text)] if text else [])


def _loose(text: str) -> list[Words]:
    return [Words(_plain(text))] if any(map(str.isalnum, text)) else []


def _plain(text: str) -> str:
    """Without the punctuation that would be read as an operator once the text stands alone in an address."""
    return " ".join(re.sub(r"(?<!\S)-+(?=[^\s-])", "", re.sub('["^]', " ", text)).split())


def parse_item(param: str, value: str) -> Item:
    """Read the value of one of PICTURE_PARAMS."""
    minus, weight_text, body = MODIFIERS.findall(value)[0]
    negated, weight = bool(minus), float(weight_text or 1)
    if param == Region.param and (match := re.fullmatch(rf"([0-9]{{1,3}})@{SOURCE}", body)):
        return Region(_source(match), int(match[1]), negated=negated, weight=weight)
    if param == Box.param and (match := re.fullmatch(",".join([f"({NUMBER})"] * 4) + f"@{SOURCE}", body)):
        left, top, right, bottom = map(_fraction, match.groups()[:4])
        return Box(_source(match), (left, top, right, bottom), negated=negated, weight=weight)
    if param == Picture.param and (match := re.fullmatch(SOURCE, body)):
        return Picture(_source(match), negated=negated, weight=weight)
    colour = rf"#?([0-9a-fA-F]{{6}})(?:@(?:({NUMBER}),({NUMBER})|,)(?:,({NUMBER})?)?)?"
    if param == Colour.param and (match := re.fullmatch(colour, body)):
        red, green, blue = bytes.fromhex(match[1])
        place = (_fraction(match[2]), _fraction(match[3])) if match[2] else None
        size = _fraction(match[4]) if match[4] else None
        return Colour((red, green, blue), place, size, negated=negated, weight=weight)
    raise QueryError(_("“%(value)s” is not a valid %(name)s.") % {"value": value[:80], "name": param})


def _source(match: re.Match[str]) -> Source:
    kind, key = match.groups()[-2:]
    return Source("work" if kind == "work" else "upload", key)


def _fraction(text: str) -> float:
    return round(float(text), 4)


def _decimal(value: float) -> str:
    return f"{round(value, 4):g}"
