"""An invented museum, and an encoder that sees exactly what was planted in its pictures."""

import zlib
from dataclasses import replace

import numpy as np

from vitrine.modeling import language, regions
from vitrine.modeling.corpus import Document
from vitrine.modeling.language.sensitive import NeverInferred
from vitrine.modeling.ranking import Ranker
from vitrine.modeling.ranking.lexicon import NONSENSE
from vitrine.modeling.ranking.phrases import Reader
from vitrine.modeling.ranking.stack import Stack
from vitrine.modeling.ranking.values import tag_key
from vitrine.modeling.tree import Tree
from vitrine.modeling.tree.observations import unit

WIDTH = 96
TAGS = ["Horses", "Ships", "Flowers", "Helmets", "Bridges", "Cats"]
# Pictures show these too, but no work is tagged with them.
UNTAGGED = ["waterfall", "lute"]
SUBJECTS = [tag_key(tag) for tag in TAGS] + UNTAGGED
TRANSLATIONS = {"pferd": "horse"}
GIBBERISH = "xqzzwvk"


def meaning(text):
    return unit(np.random.default_rng(zlib.crc32(text.encode())).normal(size=WIDTH)).astype(np.float32)


def encode(texts):
    def one(text):
        key = tag_key(text).removeprefix("a painting of ")
        said = meaning("nonsense" if text in (*NONSENSE, GIBBERISH) else TRANSLATIONS.get(key, key))
        return unit(said + meaning("any text"))

    return np.array(list(map(one, texts)))


def record(number, **fields):
    text = {name: [value] if isinstance(value, str) else value for name, value in fields.items()}
    return Document(number, text, language.analyse(text))


def shown(number):
    """One subject, and in every third work another."""
    first = number % len(SUBJECTS)
    others = [(first + 1 + number // 24 % 7) % len(SUBJECTS)] if number % 3 == 0 else []
    return [SUBJECTS[place] for place in (first, *others)]


def is_tagged(number):
    return number // 8 % 2 == 0


def is_titled(number):
    return number // 8 % 5 == 0


_looks = []


def work(number):
    """Its first subject colours the picture, and is in its second region."""
    if not _looks:
        for colour in np.random.default_rng(0).integers(0, 255, (len(SUBJECTS), 2, 3), np.uint8):
            _looks.append(regions.analyse(colour.repeat(24, 0)[:, None].repeat(48, 1)))
    subjects, look, noise = shown(number), _looks[number % len(SUBJECTS)], meaning(f"picture {number}")
    image = unit(0.25 * sum(map(meaning, subjects)) + 0.3 * noise + meaning("any picture"))
    parts = np.tile(unit(0.3 * noise + meaning("any picture")), (len(look["areas"]), 1))
    parts[1] = image
    tags = [tag for tag in TAGS if tag_key(tag) in subjects and is_tagged(number)]
    title = f"The {subjects[0]}" if is_titled(number) else f"Study no. {number}"
    document = record(number, title=title, tags=tags, medium="Oil on canvas", accession_number=f"19.{number}")
    return replace(document, regions=look, encoding={"image": image, "regions": (parts * 200).astype(np.int8)})


def train(corpus, encode_text=encode, **options):
    return Ranker.fit(corpus, Tree.fit(corpus), encode_text, **options)


def stack_of(ranker, *more, alive=None):
    return Stack(ranker.knowledge, [ranker.index, *more], alive)


def ask(stack, text, never=(), encode_text=encode):
    return Reader(stack, NeverInferred(never), encode_text).phrase(text)


def listed(phrase):
    return set(phrase.stack.ids[(phrase.matched == phrase.size) & phrase.stack.alive].tolist())


def showing(*subjects, among):
    return {document.id for document in among if set(subjects) <= set(shown(document.id))}
