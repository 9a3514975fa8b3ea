"""Reading a paragraph for what a picture could show of it."""

from collections import Counter

import numpy as np

from vitrine.modeling import language
from vitrine.modeling.language.installation import installed
from vitrine.modeling.language.priors import DEPICTED
from vitrine.modeling.language.wordnet import NOUN
from vitrine.modeling.ranking import inferred
from vitrine.modeling.ranking.concepts import Concept
from vitrine.modeling.ranking.dictionary import widened
from vitrine.modeling.ranking.records import BIT, forms_of, is_content
from vitrine.modeling.ranking.values import tag_key
from vitrine.search.indexing.snapshot import Snapshot

Subjects = dict[Concept, float]

# What a word is worth, by whether cataloguers use it as a tag, in a title, or only as another word's kind or synonym.
AS_TAG, AS_TITLE, AS_RELATIVE = 1.0, 0.7, 0.6
# What is left of that for a noun such as "year", which is nothing to look at, unless this many works are tagged so.
ABSTRACT, WELL_TAGGED = 0.2, 5
# A word is left out if another is worth so many times more.
OUTCLASSED = 4
# English prose has more function words than this; a text with fewer is taken word by word, if the words are this long.
ENGLISH_SHARE, SHORTEST_FOREIGN = 0.15, 4
NEAREST_WORDS = 3


def subjects(snapshot: Snapshot, paragraph: str, count: int) -> Subjects:
    """The nouns that the collection is best able to show, in the order written, and what each is worth."""
    nouns = _nouns(paragraph)
    times = Counter(tag_key(word) for word, _ in nouns)
    firsts: dict[str, tuple[str, bool]] = {}
    for word, concrete in nouns:
        firsts.setdefault(tag_key(word), (word, concrete))
    worth = {
        word: _worth(snapshot, word, concrete) * np.log2(1 + times[key]) for key, (word, concrete) in firsts.items()
    }
    best = sorted(worth, key=worth.__getitem__, reverse=True)[:count]
    chosen = (word for word in worth if word in best and OUTCLASSED * worth[word] > worth[best[0]])
    return {Concept(snapshot.stack, word, snapshot.never): worth[word] for word in chosen}


def seen(snapshot: Snapshot, paragraph: str) -> np.ndarray | None:
    """How well each picture suits the paragraph as a whole, in standard deviations. It works in other languages too."""
    stack, never = snapshot.stack, snapshot.never
    lexicon = stack.knowledge and stack.knowledge.lexicon
    if not lexicon or never.matches(paragraph) or (vectors := snapshot.encoding.texts([paragraph])) is None:
        return None
    if lexicon.is_nonsense(vectors[0]) or any(
        never.matches(word) for word, _ in lexicon.nearest(vectors[0], NEAREST_WORDS)
    ):
        return None
    return inferred.seen(stack, lexicon.look(vectors[0]), None)["picture"] * stack.describable


def _nouns(paragraph: str) -> list[tuple[str, bool]]:
    """Each with whether it names something to look at, so far as that is known."""
    words, wordnet = language.words(paragraph), installed()
    content = [word for word in words if is_content(word) and not word.isdigit()]
    if sum(not is_content(word) for word in words) <= ENGLISH_SHARE * len(words):
        return [
            (word, True) for word in content if len(word) >= SHORTEST_FOREIGN or len(words) < 4 or not word.isascii()
        ]
    return [
        (
            word.form.replace("_", " "),
            not wordnet or (sense is not None and wordnet.synset(sense.offset).category in DEPICTED),
        )
        for line in paragraph.splitlines()
        for word, sense in language.read(line)
        if word.pos == NOUN and any(map(is_content, forms_of(word.form)))
    ]


def _worth(snapshot: Snapshot, word: str, concrete: bool) -> float:
    bits = snapshot.stack.find(forms_of(word)).bits
    tagged = len(snapshot.tagged(word))
    share = 1 if concrete or tagged >= WELL_TAGGED else ABSTRACT
    if tagged:
        return AS_TAG * share
    if (bits & (BIT["tags"] | BIT["title"] | BIT["object_name"])).any():
        return AS_TITLE * share
    mentions = snapshot.stack.mentions(widened(word, snapshot.never)[0][:1])
    return AS_RELATIVE * share * bool((mentions.bits & (BIT["tags"] | BIT["title"])).any())
