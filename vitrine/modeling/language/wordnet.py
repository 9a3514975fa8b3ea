"""WordNet 3.0, read in place.

Its files are made for this: the sense index is sorted, and a synset's number is its offset in a data file. Mapping
them costs no time at start-up and no private memory, where NLTK's reader first parses every index into dictionaries.
The formats are those of the manual pages senseidx(5WN) and wndb(5WN).
"""

import mmap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

FILES = ("index.sense", "data.noun", "noun.exc", "verb.exc", "adj.exc", "adv.exc")
NOUN, VERB, ADJECTIVE, ADVERB = "nvar"
# The lexicographers' files for nouns, numbered from 3 in lexnames(5WN).
CATEGORIES = (  # noqa: SIM905
    "top act animal artifact attribute body cognition communication event feeling food group location motive "
    "object person phenomenon plant possession process quantity relation shape state substance time"
).split()

_PARTS_OF_SPEECH = {"1": NOUN, "2": VERB, "3": ADJECTIVE, "4": ADVERB, "5": ADJECTIVE}
_ENDINGS = {
    NOUN: "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    VERB: "s: ies:y es:e es: ed:e ed: ing:e ing:",
    ADJECTIVE: "er: est: er:e est:e",
    ADVERB: "",
}
_CACHED = 50_000


class Sense(NamedTuple):
    """One meaning of one lemma. `uses` is how often it occurs in WordNet's sense-tagged corpus."""

    number: int
    key: str
    lemma: str
    offset: int
    uses: int


@dataclass(frozen=True, slots=True)
class Synset:
    """One meaning of a noun. `pointers` are pairs of a pointer symbol and another noun synset's offset."""

    offset: int
    words: tuple[str, ...]
    category: str
    pointers: tuple[tuple[str, int], ...]
    gloss: str

    def linked(self, *symbols: str) -> list[int]:
        return [offset for symbol, offset in self.pointers if symbol in symbols]

    @property
    def hypernyms(self) -> list[int]:
        return self.linked("@", "@i")

    @property
    def is_instance(self) -> bool:
        """One person, place or event, such as Venice, rather than a kind of thing."""
        return bool(self.linked("@i"))

    @property
    def definition(self) -> str:
        return self.gloss.partition('; "')[0]

    def spelling(self, lemma: str) -> str:
        """The lemma with the capitals that it has in this meaning."""
        return next((word for word in self.words if word.lower() == lemma), lemma)


class WordNet:
    """Lemmas are in lower case with underscores for spaces, as in WordNet's own files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._index = _map(folder / "index.sense")
        self._nouns = _map(folder / "data.noun")
        self._endings = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in _ENDINGS.items()}
        self._irregular = {
            pos: {form: lemmas for form, *lemmas in map(str.split, (folder / name).read_text().splitlines())}
            for pos, name in zip("nvar", FILES[2:], strict=True)
        }
        remembered = lru_cache(_CACHED)
        self.senses = remembered(self._senses)
        self.lemmas = remembered(self._lemmas)
        self.continues = remembered(self._continues)
        self.synset = remembered(self._synset)
        self.ancestors = remembered(self._ancestors)
        self.name = remembered(self._name)

    def entries(self, prefix: str) -> Iterator[Sense]:
        """The senses whose keys start with `prefix`, found by bisecting the index."""
        index, wanted = self._index, prefix.encode(errors="replace")
        low, high = 0, len(index)
        while low < high:
            start = index.rfind(b"\n", 0, (low + high) // 2) + 1
            if index[start : start + len(wanted)] < wanted:
                low = index.find(b"\n", start) + 1
            else:
                high = start
        while (line := index[low : index.find(b"\n", low) + 1]) and line.startswith(wanted):
            key, offset, number, uses = line.decode().split()
            yield Sense(int(number), key, key.partition("%")[0], int(offset), int(uses))
            low += len(line)

    def find(self, name: str) -> int | None:
        """The offset of a synset named like "horse.n.01"."""
        lemma, _, number = name.rpartition(".n.")
        return next((sense.offset for sense in self.senses(lemma, NOUN) if f"{sense.number:02}" == number), None)

    def _senses(self, lemma: str, pos: str) -> tuple[Sense, ...]:
        """A lemma's senses, the commonest first."""
        found = self.entries(f"{lemma}%")
        return tuple(sorted(sense for sense in found if _PARTS_OF_SPEECH[sense.key[len(lemma) + 1]] == pos))

    def _lemmas(self, form: str, pos: str) -> tuple[str, ...]:
        """The lemmas that an inflected form may stand for, itself first."""
        cut = form.rfind("_") + 1
        guesses = self._irregular[pos].get(form) or [
            form[:cut] + lemma for lemma in self._irregular[pos].get(form[cut:], ())
        ]
        guesses = guesses or [
            form.removesuffix(ending) + replacement
            for ending, replacement in self._endings[pos]
            if form.endswith(ending) and len(form) > len(ending) + 1 and not form.endswith("ss")
        ]
        return tuple(lemma for lemma in dict.fromkeys([form, *guesses]) if self.senses(lemma, pos))

    def _continues(self, start: str) -> bool:
        """Whether any lemma begins with these letters."""
        return next(self.entries(start), None) is not None

    def _synset(self, offset: int) -> Synset:
        line = self._nouns[offset : self._nouns.find(b"\n", offset)].decode()
        head, _, gloss = line.partition(" | ")
        _, category, _, word_count, *rest = head.split()
        end = 2 * int(word_count, 16)
        links = zip(rest[end + 1 :: 4], rest[end + 2 :: 4], rest[end + 3 :: 4], strict=True)
        pointers = tuple((symbol, int(target)) for symbol, target, pos in links if pos == NOUN)
        return Synset(offset, tuple(rest[:end:2]), CATEGORIES[int(category) - 3], pointers, gloss.strip())

    def _ancestors(self, offset: int) -> dict[int, int]:
        """The synset and all its hypernyms, nearest first, each with the number of steps up to it."""
        steps = {offset: 0}
        queue = [offset]
        for below in queue:
            for above in self.synset(below).hypernyms:
                if above not in steps:
                    steps[above] = steps[below] + 1
                    queue.append(above)
        return steps

    def _name(self, offset: int) -> str:
        """NLTK's name for a synset. Unlike the offset, it is the same in Debian's copy and in Princeton's."""
        lemma = self.synset(offset).words[0].lower()
        number = next(sense.number for sense in self.senses(lemma, NOUN) if sense.offset == offset)
        return f"{lemma}.n.{number:02}"


def _map(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
