"""Rewrites the dates of other languages' catalogues in the English that `dates` reads."""

import re

_ROMANS = [
    ten + one for ten in ("", "x", "xx") for one in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
][1:22]
_ROMAN = "|".join(reversed(_ROMANS))
_ENGLISH_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first".split()  # noqa: E501, SIM905
_ENGLISH_ORDINAL = re.compile(rf"\b({'|'.join(reversed(_ENGLISH_ORDINALS))})\b")

# Dutch, German, French, Italian, Spanish, Portuguese, the Nordic languages, Polish, Czech and Russian.
_WORDS = {
    "bc": r"v\. ?chr|v\. ?u\. ?z|voor chr\w*|vor chr\w*|av(?:ant|\.)? ?j\.?-?c|a\. ?(?:de )?c|f\. ?kr|fvt|p\.n\.e"
    r"|př\. ?n\. ?l|до н\. ?э",
    "ad": r"n\. ?chr|na chr\w*|ap(?:rès|r?\.)? ?j\.?-?c|d\. ?(?:de )?c|e\. ?kr|n\.e|н\. ?э",
    "century": r"jh(?:dt?|s)?|jahrhunderts?|si[eè]cles?|eeuw|secol[oi]|sec|siglos?|séculos?|séc|århundrede|wieku?"
    r"|století|stol|века?|вв",
    "millennium": r"jt(?:sd)?|jahrtausends?|millénaire|millennio|mil[eé]nio",
    "early": r"anfang|frühes|début|begin|vroeg|inizio|principios|comienzos|inicios|início|början|początek|начало",
    "mid": r"mitte|milieu|midden|mediados|meados|mitten|середина",
    "late": r"ende|spätes|fin|eind|laat|fine|finales|finais|slutet|koniec|конец",
    "half": r"hälfte|moitié|helft|metà|mitad|metade|połowa|poł|polovina|половина",
    "third": r"drittel|tiers|tercio|треть",
    "quarter": r"viertel|quart|kwart|quarto|cuarto|ćw|четверть",
    "1th": r"erste[sr]?|premi[eè]re?|eerste|prim[ao]|primera?|primeira|перв\w+",
    "2th": r"zweite[sr]?|second[eao]|deuxième|tweede|segund[ao]|втор\w+",
    "3th": r"dritte[sr]?|troisième|derde|terzo|tercer",
    "last": r"vierte[sr]?|letzte[sr]?|quatrième|derni[eè]re?|vierde|laatste|[uú]ltim[ao]",
    "to": r"bis|tot|t/m|à|au|al?|till?|oder|ou|und|et|en|y|o",
    "": r"des|du|de|del|do|van de|av|um|vers|omstreeks|hacia|omkring|ok|около",
}
_WORD = re.compile("|".join(rf"(?<![^\W\d])(?<!')({pattern})(?:\.|(?![\w.]))" for pattern in _WORDS.values()))
_MEANINGS = list(_WORDS)
_PHRASES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(?:紀元前|公元前|前)(\d+)(世[紀纪]|年)?", r" \1\2 bc "),
        (r"(\d+)(?:世[紀纪]|세기)", r"\1th century "),
        (r"(\d+)(?:年代|년대)", r"\1s "),
        (r"(\d+)[年년](?:\d+月(?:\d+日)?)?頃?", r"\1 "),
        (r"[〜～]", "-"),
        (r"(\d0)(?:er\b|-(?:tal|luku|luvu|е)\w*)", r"\1s"),
        (r"\b(?:années|anni|años|anos|jaren|década) +(\d{3}0)", r"\1s"),
        (r"\b(\d\d?)(?:ste|de|ère|ere|ème|eme|er|re|e|[º°ª])(?!\w)", r"\1th"),
        (r"\b([12])\. ?h\. ?", r"\1th half "),
        (r"\b([1-4])\. +(?=half|third|quarter)", r"\1th "),
        (r"\b(\d\d?)\.(?= *(?:[-–/]|to|millennium))(?!.\d{3})", r"\1th"),
        (r"\bc ?(1\d|20)(?:th)?$", r"\1th century"),
    ]
]
# A Roman numeral is a century only beside a word, or its initial, that says so.
_ROMAN_CENTURIES = re.compile(
    rf"(?P<before>\bcentury +|\bss?\. ?)?\b(?P<first>{_ROMAN})(?P<ending>er|e|ème|th)?\b"
    rf"(?: *(?:[-–/]|to) *(?P<last>{_ROMAN})(?:e|ème|th)?\b)?(?P<after> *(?:century|[swв]\b\.?))?"
)


def in_english(text: str) -> str:
    """Takes and gives text in lower case. Ordinals come out as digits and "th"."""
    if not re.search(r"[^\W\d]", text.removeprefix("ca.").removeprefix("c.")) and text.isascii():
        return text
    text = _ENGLISH_ORDINAL.sub(lambda word: f"{_ENGLISH_ORDINALS.index(word[1]) + 1}th", text)
    text = re.sub(r"\b(?:a\.? ?([dh]))\b", r"a\1", text)
    text = _WORD.sub(lambda word: f" {_MEANINGS[(word.lastindex or 1) - 1]} ", text)
    text = _ROMAN_CENTURIES.sub(_numbered, text)
    for pattern, replacement in _PHRASES:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())


def _numbered(found: re.Match[str]) -> str:
    if not (found["before"] or found["after"] or found["ending"]):
        return found[0]
    numbers = "-".join(f"{_ROMANS.index(numeral) + 1}th" for numeral in (found["first"], found["last"]) if numeral)
    return f"{numbers} century " if found["before"] or found["after"] else numbers
