"""A work's text, or a query, as the terms that the model knows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from vitrine.modeling.corpus import Term
from vitrine.modeling.language import priors, senses, tagging
from vitrine.modeling.language.function_words import ENGLISH, FOREIGN
from vitrine.modeling.language.installation import installed
from vitrine.modeling.language.spelling import base_form, fold, words
from vitrine.modeling.language.tagging import Word
from vitrine.modeling.language.wordnet import NOUN, Sense, WordNet

REVISION = 4  # Raise it when the same text would give other terms, so that stored analyses are made again.
WORDNET_FIELDS = ("tags", "title", "description")
PLAIN_FIELDS = ("artists", "classification", "object_name", "medium", "culture", "period", "department", "extra")
QUERY = "query"
# The top of the hierarchy is true of nearly every noun.
_VACUOUS = frozenset(
    {
        "abstraction.n.06",
        "causal_agent.n.01",
        "entity.n.01",
        "living_thing.n.01",
        "matter.n.03",
        "object.n.01",
        "organism.n.01",
        "physical_entity.n.01",
        "psychological_feature.n.01",
        "thing.n.12",
        "whole.n.02",
    }
)


class Meaning(NamedTuple):
    name: str
    gloss: str


def version() -> str:
    return f"words-{REVISION}-{'wordnet' if installed() else 'plain'}"


def analyse(text: Mapping[str, Sequence[str]], corrections: Mapping[str, str] = MappingProxyType({})) -> list[Term]:
    """A work's terms, each once for each field that has it. `corrections` give a curator's synset for a lemma."""
    tagged = [
        (field, word) for field in WORDNET_FIELDS for value in text.get(field, ()) for word in tag_field(field, value)
    ]
    plain = (term for field in PLAIN_FIELDS for value in text.get(field, ()) for term in _plain_terms(value, field))
    return _nearest([*_sensed_terms(tagged, corrections), *plain])


def tag_field(field: str, value: str) -> Sequence[Word]:
    if field == "tags":
        return _tag_keyword(value, installed())
    return tagging.tag(value, installed(), caption=field == "title" or tagging.is_caption(value))


@lru_cache(maxsize=20_000)
def _tag_keyword(keyword: str, wordnet: WordNet | None) -> tuple[Word, ...]:
    return tuple(tagging.tag(keyword, wordnet, caption=True))


def query_terms(text: str, corrections: Mapping[str, str] = MappingProxyType({})) -> list[Term]:
    """The terms that a query or a passage may match: its words in their senses, then the same words as they stand.

    Both are needed, since "marble" is a sense in a title and a plain word in a medium. There are no hypernyms.
    """
    sensed = _sensed_terms([(QUERY, word) for word in tag_field(QUERY, text)], corrections)
    return _nearest([*(term for term in sensed if term.depth == 0), *_plain_terms(text, QUERY)])


def read(line: str) -> list[tuple[Word, Sense | None]]:
    """The content words of a line that may or may not be from a catalogue, each with its sense if it has one."""
    wordnet, found = installed(), tag_field(QUERY, line)
    if wordnet is None:
        return [(word, None) for word in found]
    museum = tagging.is_caption(line) or priors.is_about_art(found, wordnet)
    return list(zip(found, senses.choose(found, wordnet, museum=museum), strict=True))


def senses_of(word: str) -> list[Meaning]:
    """The meanings that a curator may choose from for a noun, the commonest first."""
    wordnet = installed()
    if not wordnet:
        return []
    lemmas = wordnet.lemmas("_".join(fold(word).split()), NOUN)
    offsets = dict.fromkeys(sense.offset for lemma in lemmas for sense in wordnet.senses(lemma, NOUN))
    return [Meaning(wordnet.name(offset), wordnet.synset(offset).definition) for offset in offsets]


def _plain_terms(text: str, field: str) -> list[Term]:
    return [term for word in words(text) if (term := _plain_term(word, field))]


@lru_cache(maxsize=100_000)
def _plain_term(word: str, field: str) -> Term | None:
    if word in ENGLISH or word in FOREIGN or word[0].isdigit() or (len(word) == 1 and word.isascii()):
        return None
    return Term(base_form(word), word, field)


def _sensed_terms(tagged: Sequence[tuple[str, Word]], corrections: Mapping[str, str]) -> Iterator[Term]:
    wordnet = installed()
    chosen = senses.choose([word for _, word in tagged], wordnet) if wordnet else [None] * len(tagged)
    for (field, word), sense in zip(tagged, chosen, strict=True):
        if wordnet is None or sense is None:
            yield from _plain_terms(word.token, field)
        elif word.pos == NOUN:
            sense = _corrected(sense, word, corrections, wordnet)
            yield from _noun_terms(sense.lemma, sense.offset, field, wordnet)
        else:
            yield Term(base_form(sense.lemma), sense.lemma.replace("_", " "), field)


def _corrected(sense: Sense, word: Word, corrections: Mapping[str, str], wordnet: WordNet) -> Sense:
    for lemma in wordnet.lemmas(word.form, NOUN) if corrections else ():
        name = corrections.get(lemma) or corrections.get(lemma.replace("_", " "))
        if name and (offset := wordnet.find(name)):
            return sense._replace(lemma=lemma, offset=offset)
    return sense


@lru_cache(maxsize=50_000)
def _noun_terms(lemma: str, offset: int, field: str, wordnet: WordNet) -> tuple[Term, ...]:
    terms = []
    for above, depth in wordnet.ancestors(offset).items():
        name, synset = wordnet.name(above), wordnet.synset(above)
        if depth == 0 or name not in _VACUOUS:
            label = synset.words[0] if depth else synset.spelling(lemma)
            terms.append(Term(name, label.replace("_", " "), field, depth))
    return tuple(terms)


def _nearest(terms: Iterable[Term]) -> list[Term]:
    """Each key once a field, at its least depth. A hypernym follows the word that it was reached from."""
    kept: dict[tuple[str, str], Term] = {}
    for term in terms:
        known = kept.setdefault((term.key, term.field), term)
        if term.depth < known.depth:
            del kept[term.key, term.field]
            kept[term.key, term.field] = term
    return list(kept.values())
