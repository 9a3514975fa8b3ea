"""Words that are never inferred or offered as synonyms: slurs, and guesses at race, religion or disability.

An entry matches whole words anywhere in a text, in the singular or plural. One that ends in "people" is for words with
innocent uses too: "japanese people" matches "Japanese women" and "Japanese" alone, but not "Japanese dress". A colour
alone stays a colour. With WordNet, an entry also stands for its kinds: "american indian" covers "Apache".
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from vitrine.modeling.language.installation import installed
from vitrine.modeling.language.priors import usual_chances
from vitrine.modeling.language.spelling import base_form, words
from vitrine.modeling.language.wordnet import WordNet

_LINES = Path(__file__).with_name("never_inferred.txt").read_text(encoding="utf-8").splitlines()
DEFAULT_NEVER_INFERRED = tuple(
    sorted(entry.strip() for line in _LINES if not line.startswith("#") for entry in line.split(",") if entry)
)

_SLURS = ("ethnic", "slur")
_SLUR_DOMAINS = ("ethnic_slur.n.01", "disparagement.n.01", "obscenity.n.02")
_COLOURS = frozenset({"black", "brown", "colored", "red", "white", "yellow"})
_PEOPLE = frozenset(
    words("baby boy child couple face family female folk gentleman girl lady male man people person woman youth")
)

Phrase = tuple[str, ...]


class NeverInferred:
    """Matches texts and vocabulary keys against a list of entries. Cheap to make, and needs no WordNet."""

    def __init__(self, entries: Iterable[str] = DEFAULT_NEVER_INFERRED) -> None:
        phrases = {phrase for entry in entries if (phrase := _phrase(entry))}
        self._of_people = {phrase[:-1] for phrase in phrases if len(phrase) > 1 and phrase[-1] == "people"}
        self._anywhere = {phrase for phrase in phrases if len(phrase) == 1 or phrase[-1] != "people"}
        self._longest = max(map(len, phrases), default=0)
        self.matches = lru_cache(50_000)(self._matches)

    def covers(self, key: str) -> bool:
        """Whether a `Term.key` is one that must not be inferred."""
        wordnet = installed()
        if wordnet and (offset := wordnet.find(key)):
            # By sense, so that the moor where heather grows is not covered with the Moor.
            name = _phrase(wordnet.synset(offset).words[0])
            return name in self._anywhere or self._is_slur(offset, wordnet) or self._is_kind(offset, wordnet)
        return self.matches(key.partition(".n.")[0])

    def _matches(self, text: str) -> bool:
        """Whether a word, tag or label holds an entry."""
        written = words(text)
        if self._lists(written):
            return True
        wordnet = installed()
        if not wordnet:
            return False
        # A kind of people, such as Apache, counts like an entry that ends in "people"; a slur counts anywhere.
        return any(
            self._is_slur(offset, wordnet) or (_said_of_people(written, start, end) and self._is_kind(offset, wordnet))
            for start in range(len(written))
            for end in range(start + 1, min(start + 2, len(written)) + 1)
            for offset in _likely_senses("_".join(written[start:end]), wordnet)
        )

    def _lists(self, written: list[str]) -> bool:
        bases = tuple(map(base_form, written))
        return any(
            bases[start:end] in self._anywhere
            or (bases[start:end] in self._of_people and _said_of_people(written, start, end))
            for start in range(len(bases))
            for end in range(start + 1, min(start + self._longest, len(bases)) + 1)
        )

    def _is_slur(self, offset: int, wordnet: WordNet) -> bool:
        domains = wordnet.synset(offset).linked(";u")
        return _SLURS in self._anywhere and any(wordnet.name(domain) in _SLUR_DOMAINS for domain in domains)

    def _is_kind(self, offset: int, wordnet: WordNet) -> bool:
        """Whether a synset is a listed kind of person, or a people or faith below one. Monk and Apostle are roles."""
        synset = wordnet.synset(offset)
        if synset.category != "person" or synset.is_instance or "Testament" in synset.definition:
            return False
        kinds = wordnet.ancestors(offset) if synset.words[0][0].isupper() else [offset]
        names = (_phrase(wordnet.synset(kind).words[0]) for kind in kinds)
        return any(name in self._anywhere or name in self._of_people for name in names)


@cache
def default_never_inferred() -> NeverInferred:
    return NeverInferred()


def _phrase(text: str) -> Phrase:
    return tuple(map(base_form, words(text)))


def _said_of_people(written: list[str], start: int, end: int) -> bool:
    """Whether these words stand alone, or describe the people named next."""
    if end < len(written):
        return _names_people(written[end])
    last = written[-1]
    in_plural = base_form(last) != last and last.endswith("s")
    return in_plural or (base_form(last) not in _COLOURS and written[:start] in ([], ["the"], ["a"], ["an"]))


def _names_people(word: str) -> bool:
    if base_form(word) in _PEOPLE:
        return True
    wordnet = installed()
    return wordnet is not None and any(
        wordnet.find("person.n.01") in wordnet.ancestors(offset) for offset in _likely_senses(word, wordnet)
    )


@lru_cache(maxsize=50_000)
def _likely_senses(form: str, wordnet: WordNet) -> list[int]:
    """A word's usual sense; and if that is a language, all its senses, since languages are named after peoples."""
    chances = usual_chances(form, wordnet)
    usual = sorted(chances, key=chances.__getitem__)[-1:]
    is_language = any(wordnet.find("language.n.01") in wordnet.ancestors(offset) for offset in usual)
    return list(chances) if is_language else usual
