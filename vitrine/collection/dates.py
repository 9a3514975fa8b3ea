"""From a cataloguer's wording to a signed range of years. There is no year 0, and 600 B.C. is -600."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from vitrine.collection.date_languages import in_english

# Stone tools are the oldest things that museums catalogue as works.
EARLIEST_YEAR = -3_500_000
MAX_LENGTH = 300

Years = tuple[int, int]


class ImpossibleYear(ValueError):
    pass


class _Mention(NamedTuple):
    number: str
    unit: int
    part: str
    era: str
    joiner: str


_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"(?<![\d-])\d{1,2}(?:st|nd|rd|th)?(?:-\d{1,2})?(?!\d)"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?<!\d)(\d{4})([-/.])\d\d?\2\d\d?(?![\d])(?:[t ]\d\d?:\S*)?", r"\1"),
        (r"(?<!\d)\d\d?([-/.])\d\d?\1(\d{4})(?!\d)(?: \d\d?:\S*)?", r"\2"),
        (r"^(\d{4})(?:0\d|1[0-2])[0-3]\d$", r"\1"),
        (r"(?<![\d/.])\d\d?[/.](?=\d{4}$)", ""),
        (r"[‐‑‒–—―−]", "-"),
        (rf"{_DAY}\.? ?(?:of )?{_MONTH}|{_MONTH} {_DAY}(?=,? \d)", " "),
        (r"\bb\.? ?c\b\.?(?: ?e\b\.?)?|(?<=\d)bce?\b|\bbce\b", " bc "),
        (r"\bad\b\.?|\bc\.?e\b\.?|(?<=\d)(?:ad|ce)\b", " ad "),
        (r"\bah\b\.?", " ah "),
        (r"(?<!\w)(\d{1,3})[,.](\d00)(?:[,.](000))?(?!\d)", r"\1\2\3"),
        (r"(?<=\d)\.0+$", ""),
        (r"\b(\d\d)(?:--|xx|uu|\?\?)(?![\w-])", r"\g<1>00s"),
        (r"\b(\d\d[1-9])(?:[xu]|-(?=[?\]]))(?!\w)", r"\g<1>0s"),
        (r"(?<=\d)['’]s\b", "s"),
        (
            r"\bdynasty \d+(?:-\d+)?\b(?! (?:bc|ad))|\d+\w\w(?:-\d+\w\w)? dynasty|\b(?:no|nr|vol|year)\.? ?\d{1,2}\b",
            " ",
        ),
        (r"\b(?:circa|ca|c|about|approx|around)(?![a-z])\.? ?(?=[?\d\[])", " "),
        (r"[?~\[\]]", ""),
        (r"\b([1-3]\w\w|last) 3th\b", r"\1 third"),
        (r"\b(early|mid|[1-3]\w\w)(?: ?- ?| to | or |/)(?=mid|late|[2-4]\w\w (?:quarter|third))", r"\1+"),
        (r"\bmid-", "mid "),
        (r"\s+", " "),
    ]
]
_SIGNED = re.compile(r"(?:ca?\. ?)?(-\d+)(?:-\d\d-\d\d\S*?)?(?: ?(?:/|to|-|–) ?(?:ca?\. ?)?(-?\d+)(?:-\d\d-\d\d\S*)?)?")
# What follows one of these is about a later event, not the making.
_AFTERWARDS = re.compile(
    r"\b(?:re)?(?:printed|cast|published|issued|mounted)|\b(?:restored|reworked|exhibited|acquired|altered|repaired)"
)
_CENTURY = r"(?:cent(?:ury|uries|\.|\b)|c\b)"
_MENTION = re.compile(
    r"(?:(?P<part>(?:\w{3,5}\+)?(?:(?:[1-4]\w\w|last|latter) (?:half|quarter|third)"
    r"|early|mid(?:dle)?|late|beginning|end))"
    r"(?: of)?(?: the)? ?)?(?P<before>\b(?:ad|ah) )?(?P<number>\d+)"
    rf"(?:(?P<ordinal>(?:st|nd|rd|th)(?:\b|(?=c\b))|\.(?= ?{_CENTURY}))(?! (?:half|quarter))|(?P<plural>s\b))?"
    rf"[ -]?(?:(?P<century>{_CENTURY})|(?P<millennium>millenni\w+))?\.? ?(?P<era>(?:bc|ad|ah)\b(?! \d))?"
)
_PARTS = {
    **dict.fromkeys(("early", "beginning"), (0, 1 / 3)),
    **dict.fromkeys(("mid", "middle"), (1 / 3, 2 / 3)),
    **dict.fromkeys(("late", "end"), (2 / 3, 1)),
}
_JOINERS = {"-", "/", "to", "or", "and"}


@lru_cache(maxsize=32_768)
def years(wording: str) -> Years | None:
    """The years that a date covers, or None if it names none. Raises `ImpossibleYear`."""
    text = wording[:MAX_LENGTH].casefold().strip()
    if not text:
        return None
    if signed := _SIGNED.fullmatch(text.replace("−", "-")):
        return checked(int(signed[1]), int(signed[2] or signed[1]))
    text = in_english(text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    spans = list(_spans(_AFTERWARDS.split(text)[0])) or list(_spans(text))
    return checked(min(first for first, _ in spans), max(last for _, last in spans)) if spans else None


def checked(first: int, last: int) -> Years:
    for year in first, last:
        # A century or a decade that is under way may end in the future, but no date starts there.
        if not EARLIEST_YEAR <= year <= date.today().year + (1 if year == first else 100) or first == last == 0:
            raise ImpossibleYear(f"{year} is not a possible year")
    if first > last:
        raise ImpossibleYear(f"{first} is later than {last}")
    return first, last


def _spans(text: str) -> Iterator[Years]:
    chains = list(_chains(text))
    # A date in the Islamic calendar counts only where no other is given.
    chains = [chain for chain in chains if all(mention.era != "ah" for mention in chain)] or chains
    bare = re.fullmatch(r"[\d\s/-]+", text) and text.count("/") + text.count("-") < 2
    for chain in chains:
        # A small number among words is a day, a reign's year or a plate number, unless it has an era or a unit.
        if bare or any(len(mention.number) >= 3 or mention.era or mention.unit > 1 for mention in chain):
            yield from _chain_spans(chain)


def _chains(text: str) -> Iterator[list[_Mention]]:
    """Runs of numbers joined as ranges or alternatives. Within one, a unit or an era reaches back to those before."""
    chain: list[_Mention] = []
    end = 0
    for match in _MENTION.finditer(text):
        joiner = text[end : match.start()].strip() or ("-" if text[:end].rstrip().endswith("-") else "")
        if chain and (joiner not in _JOINERS or chain[0].era == "ah" != (match["before"] or "ah").strip()):
            yield chain
            chain = []
        end = match.end()
        number, unit = match["number"], 1
        if match["ordinal"] or match["century"] or match["millennium"]:
            later = re.search(rf"(millenni)|{_CENTURY}", text[match.start() :])
            if later is None:
                continue
            unit = 1000 if later[1] else 100
        if len(number) > 2 and unit > 1:
            unit = 1
        era = (match["before"] or match["era"] or "").strip()
        chain.append(_Mention(number + (match["plural"] or ""), unit, match["part"] or "", era, joiner))
    if chain:
        yield chain


def _chain_spans(chain: list[_Mention]) -> Iterator[Years]:
    previous = ""
    for place, mention in enumerate(chain):
        era = next((each.era for each in (*chain[place:], *chain[:place][::-1]) if each.era), "")
        digits = mention.number.removesuffix("s")
        if mention.unit == 1 and len(digits) < len(previous) and era != "bc":
            digits = _completed(digits, previous)
        elif mention.unit == 1 and mention.joiner == "-" and era != "bc" and previous and int(digits) < int(previous):
            raise ImpossibleYear(f"{previous} is later than {digits}")
        previous = digits if mention.unit == 1 and era != "bc" else ""
        number = int(digits)
        if mention.unit > 1:
            first = -number * mention.unit if era == "bc" else (number - 1) * mention.unit
            length = mention.unit
        else:
            length = 1 if not mention.number.endswith("s") else 100 if number % 100 == 0 and number < 2000 else 10
            first = -(number + length - 1) if era == "bc" else number
        if era == "ah":
            first = int(first * 0.970224 + 621.5774)
        start, stop = _fraction(mention.part) if length > 1 else (0, 1)
        low, high = first + int(length * start), first + int(length * stop) - 1
        yield checked(low or int(length > 1), high)


def _completed(digits: str, previous: str) -> str:
    """The end of "1909-27" in full. What would be earlier is a month ("1912-09"), or else in the next century."""
    year = int(previous[: -len(digits)] + digits)
    if year >= int(previous):
        return str(year)
    return previous if len(digits) == 2 and 1 <= int(digits) <= 12 else str(year + 10 ** len(digits))


def _fraction(part: str) -> tuple[float, float]:
    start, plus, end = part.partition("+")
    if plus:
        start = start if start in _PARTS else f"{start} {end.partition(' ')[2] or 'third'}"
        return min(_fraction(start)[0], _fraction(end)[0]), _fraction(end)[1]
    if not part or part in _PARTS:
        return _PARTS.get(part, (0, 1))
    which, kind = part.split()
    count = {"half": 2, "third": 3, "quarter": 4}[kind]
    place = min(int(which[0]), count) if which[0].isdigit() else count
    return (place - 1) / count, place / count
