"""From a title, tag or sentence to its nouns, verbs, adjectives and adverbs, with compounds and names kept whole."""

from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import regex

from vitrine.modeling.language.function_words import ENGLISH, FOREIGN, HONORIFICS, NAME_PARTICLES, RANKS
from vitrine.modeling.language.spelling import fold
from vitrine.modeling.language.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, WordNet

NAME = "name"  # Also any word that WordNet doesn't know.
LONGEST_COMPOUND = 5

_TOKEN = regex.compile(
    r"['’]s\b|(?:Mrs?|Ms|Dr|St)\.|(?:\p{Lu}\.){2,}"  # A possessive, or an abbreviation with its full stops.
    r"|[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:(?:-|['’](?!s\b))[\p{L}\p{N}\p{M}]+)*|\S"
)
_OPEN_CLASSES = {"NN": NOUN, "VB": VERB, "JJ": ADJECTIVE, "RB": ADVERB}
_FUNCTION_WORDS = ENGLISH | (FOREIGN - {"den", "die", "met", "van"})
_SAINT = ("saint", "st", "st.")
_SENTENCE_STARTS = frozenset('.!?:;"“‘`([')
_BEFORE_A_NOUN = frozenset({"DT", "PRP$", "POS", "JJ", "JJR", "JJS", "CD", "IN"})
_BEFORE_A_VERB = frozenset({"TO", "MD", "PRP", "WDT", "WP"})


class Capital(Enum):
    NONE = "written in lower case"
    IDLE = "starts a sentence, or stands in Title Case"
    TELLING = "capitalised among lower-case words"


@dataclass(frozen=True, slots=True)
class Word:
    """`form` is the token folded and spelt WordNet's way, still inflected."""

    token: str
    form: str
    pos: str
    capital: Capital


@dataclass(slots=True)
class _Token:
    text: str
    form: str
    capital: Capital = Capital.NONE
    tag: str = ""  # Penn Treebank's

    @property
    def is_content(self) -> bool:
        is_initial = len(self.form) == 1 and self.form.isascii()
        return self.form[:1].isalpha() and not is_initial and self.form not in _FUNCTION_WORDS


_EDGE = _Token("", "", tag=".")


@cache
def lexicon() -> dict[str, str]:
    """Brill's lexicon of each word's commonest tag, which TextBlob ships. Importing TextBlob would take seconds."""
    package = find_spec("textblob")
    assert package and package.origin
    lines = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_text(encoding="utf-8").splitlines()
    tags: dict[str, str] = {}
    pairs = (line.split()[:2] for line in lines if " " in line and not line.startswith(";;;"))
    return {word: tags.setdefault(tag, tag) for word, tag in pairs if word.islower()}


def tag(text: str, wordnet: WordNet | None, *, caption: bool) -> list[Word]:
    """The content words of a text. A caption is a title or a tag, in which a word is seldom a verb.

    In another language than English, or without WordNet, every word is a NAME.
    """
    tokens = [_Token(piece, fold(piece)) for piece in _TOKEN.findall(text)]
    _read_capitals(tokens)
    if wordnet is None or _is_foreign(tokens, wordnet):
        plain = (token for token in tokens if token.is_content and token.form not in FOREIGN)
        return [Word(token.text, token.form, NAME, token.capital) for token in plain]
    tokens = _join_compounds(tokens, wordnet)
    for token in tokens:
        token.tag = token.tag or _likeliest_tag(token, wordnet)
    _mark_names(tokens, wordnet)
    found = []
    padded = [_EDGE, *tokens, _EDGE, _EDGE]
    for at, token in enumerate(tokens, 1):
        if token.is_content:
            before, after = padded[at - 1], padded[at + 1]
            if after.form in ("and", "or", ",") and padded[at + 2].tag in ("JJ", "VBN"):
                after = padded[at + 2]  # "Black and white stripes", but "Virgin and Child".
            token.tag = _tag_in_context(before, token, after, wordnet, caption)
            if pos := _part_of_speech(token, wordnet):
                found.append(Word(token.text, token.form, pos, token.capital))
    return found


def is_caption(text: str) -> bool:
    """Whether text reads like a title or a list of keywords: no sentence's end, or no verb that could make one."""
    forms = [fold(piece) for piece in _TOKEN.findall(text)]
    tags = {lexicon().get(form) for form in forms}
    ends = bool(forms) and forms[-1] in ".!?\"'”’`"
    return not (tags & {"PRP", "MD", "VBZ", "VBP", "VBD"} and (ends or len(forms) > 15))


def _read_capitals(tokens: list[_Token]) -> None:
    inner = [token for before, token in pairwise(tokens) if token.is_content and before.form not in _SENTENCE_STARTS]
    capitalised = [token for token in inner if token.text[0].isupper()]
    for token in tokens:
        if token.text[0].isupper():
            token.capital = Capital.IDLE
    if len(capitalised) < 0.7 * len(inner):
        for token in capitalised:
            token.capital = Capital.TELLING


def _is_known(form: str, wordnet: WordNet) -> bool:
    return any(wordnet.lemmas(form, pos) for pos in (NOUN, VERB, ADJECTIVE, ADVERB))


def _is_foreign(tokens: list[_Token], wordnet: WordNet) -> bool:
    """Weighs the evidence, so that the French "chat" and the German "Mutter" get no English sense."""
    balance = 0.0
    for token in tokens:
        if token.form in FOREIGN:
            balance += 0 if token.form in ENGLISH else 1 if token.form in NAME_PARTICLES else 2
        elif token.form in ENGLISH:
            balance -= 2
        elif token.is_content and token.form.isascii():  # Another script beside English is a translation.
            known = _is_known(token.form.rpartition("-")[2], wordnet)
            balance += -1 if known else 1.1 if token.capital is Capital.NONE else 0.2
    return balance > 0


def _join_compounds(tokens: list[_Token], wordnet: WordNet) -> list[_Token]:
    """Joins the longest runs that WordNet lists as one noun, and splits hyphenated words that it doesn't list."""
    pieces = []
    for token in tokens:
        spellings = (token.form, token.form.replace("-", "_"), token.form.replace("-", ""))
        if "-" not in token.form[1:]:
            pieces.append(token)
        elif known := next((form for form in spellings if _is_known(form, wordnet)), None):
            pieces.append(_Token(token.text, known, token.capital))
        else:
            pieces += [_Token(piece, fold(piece), token.capital) for piece in token.text.split("-") if piece]
    joined, start = [], 0
    while start < len(pieces):
        token, length = _compound_at(pieces[start : start + LONGEST_COMPOUND], wordnet)
        joined.append(token)
        start += length
    return joined


def _compound_at(run: list[_Token], wordnet: WordNet) -> tuple[_Token, int]:
    best, text = (run[0], 1), run[0].text
    if not run[0].is_content:
        return best
    starts = {run[0].form}
    if run[0].form in _SAINT:
        starts = set(_SAINT)
    elif run[1:] and run[1].form == "of":  # "Coats of arms" is inflected at its head.
        starts.update(wordnet.lemmas(run[0].form, NOUN))
    for length, token in enumerate(run[1:], 2):
        joints = ("",) if token.form in ("'s", ".") else ("_", "-")
        forms = sorted(
            start + joint + token.form for start in starts for joint in joints if wordnet.continues(start + joint)
        )
        if not forms:
            break
        text += token.text if joints == ("",) else f" {token.text}"
        starts = set(forms)
        for form in forms:
            if token.is_content and (lemmas := wordnet.lemmas(form, NOUN)) and _fits(lemmas[0], token, wordnet):
                best = _Token(text, form, token.capital, "NN"), length
    return best


def _fits(lemma: str, last: _Token, wordnet: WordNet) -> bool:
    """A "white house" in lower case is not the White House."""
    spellings = (wordnet.synset(sense.offset).spelling(lemma) for sense in wordnet.senses(lemma, NOUN))
    return last.capital is not Capital.NONE or any(word.rpartition("_")[2].islower() for word in spellings)


def _likeliest_tag(token: _Token, wordnet: WordNet) -> str:
    form = token.form
    if form == "'s":
        return "POS"
    if not form[:1].isalpha():
        return "CD" if form[:1].isdigit() else "."
    known = lexicon().get(form, "")
    if known and (not token.is_content or known[:2] in _OPEN_CLASSES or known in ("IN", "CD", "DT", "MD")):
        return known.removesuffix("P") if known.startswith("NN") else known
    if wordnet.lemmas(form, NOUN):
        return "NN"
    return "VBG" if form.endswith("ing") else "VBN" if form.endswith("ed") else "JJ"


@lru_cache(maxsize=20_000)
def is_given_name(form: str, wordnet: WordNet) -> bool:
    """Whether most of WordNet's phrases that start with this word name a person: John Adams, John Donne..."""
    phrases = [sense for sense in wordnet.entries(f"{form}_") if "%1:" in sense.key]
    people = sum("%1:18:" in sense.key and wordnet.synset(sense.offset).is_instance for sense in phrases)
    everyday = sum(
        sense.uses
        for pos in (NOUN, ADJECTIVE)
        for sense in wordnet.senses(form, pos)
        if pos != NOUN or wordnet.synset(sense.offset).spelling(form).islower()
    )
    return people > 0.5 * len(phrases) and everyday < 3 * people and form not in HONORIFICS


def _mark_names(tokens: list[_Token], wordnet: WordNet) -> None:
    """In "Mrs. John Baker Holding a Fan" the baker is nobody's trade, yet the fan is a fan."""
    previous: _Token | None = None  # The honorific or given name that a name may follow.
    for before, token in pairwise([_EDGE, *tokens]):
        in_initial = (len(token.text) == 1 and token.text.isupper()) or (token.form == "." and len(before.form) == 1)
        if token.form == "of" and before.form in RANKS:  # The Earl of Sandwich.
            previous = _EDGE
            continue
        if in_initial or token.form in NAME_PARTICLES:
            continue
        if token.capital is Capital.NONE or not token.is_content:
            previous = None
            continue
        given = is_given_name(token.form, wordnet)
        if previous and "_" not in token.form and (given or _may_be_surname(token)):
            token.tag = "NNP"
            if previous is not _EDGE and previous.form not in HONORIFICS:
                previous.tag = "NNP"
        previous = token if given or token.form in HONORIFICS else None


def _may_be_surname(token: _Token) -> bool:
    return token.tag not in ("VBG", "VBN", "VBD", "IN") and not (token.form.endswith("ing") and len(token.form) > 6)


def _tag_in_context(before: _Token, token: _Token, after: _Token, wordnet: WordNet, caption: bool) -> str:
    """Corrects a word's commonest tag by its neighbours, in the manner of Brill's rules."""
    tag, nouns = token.tag, wordnet.lemmas(token.form, NOUN)
    if tag == "NNP" or not nouns:
        return tag
    opens_phrase = before.tag in _BEFORE_A_NOUN and before.form not in ("that", "as", "if", "because", "while")
    modifies = after.is_content and after.tag[:2] in ("NN", "JJ")
    takes_object = after.tag in ("DT", "PRP$", "PRP")
    if token.form.endswith("ing") and wordnet.lemmas(token.form, VERB)[-1:] not in ((), (token.form,)):
        is_thing = wordnet.synset(wordnet.senses(nouns[0], NOUN)[0].offset).category in ("artifact", "time", "top")
        is_thing |= token.form in ("drawing", "engraving", "etching", "carving")
        if after.form == "of" or (before.tag == after.tag == ".") or (is_thing and not takes_object and not modifies):
            return "NN"
        if caption and (takes_object or modifies or before.tag.startswith("NN")):
            return "VBG"
        return "NN" if opens_phrase and before.tag != "IN" and not modifies and not takes_object else tag
    if tag in ("VB", "VBP", "VBZ"):
        in_list = caption and before.tag not in _BEFORE_A_VERB and not takes_object
        return "NN" if opens_phrase or after.form == "of" or in_list else tag
    if tag in ("VBD", "VBN"):
        return "NN" if (opens_phrase or before is _EDGE) and not modifies and not token.form.endswith("ed") else tag
    if tag[:2] in ("JJ", "RB"):
        ends_phrase = not modifies and after.tag not in ("VBG", "VBN", "CD")
        return "NN" if ends_phrase and (before.tag in ("DT", "PRP$", "POS", "JJ") or (caption and tag == "JJ")) else tag
    if tag.startswith("NN") and not caption and wordnet.lemmas(token.form, VERB):
        if before.tag == "MD" or before.form in ("i", "we", "they", "he", "she", "who"):
            return "VB"
        if takes_object and not opens_phrase and (before.tag == "TO" or (tag == "NNS" and before.tag == "NN")):
            return "VB"
    return tag


def _part_of_speech(token: _Token, wordnet: WordNet) -> str | None:
    if token.tag == "NNP":
        return NAME
    likeliest = _OPEN_CLASSES.get(token.tag[:2])
    if likeliest is None:
        return None
    return next((pos for pos in (likeliest, NOUN, ADJECTIVE, VERB, ADVERB) if wordnet.lemmas(token.form, pos)), NAME)
