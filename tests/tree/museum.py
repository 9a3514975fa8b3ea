"""A made-up collection whose kinds, subjects and meaningless words are known."""

import numpy as np

from vitrine.modeling.corpus import Document, Term
from vitrine.modeling.regions import FEATURE_COUNT

KINDS = ["painting", "drawing", "statue", "helmet", "flute", "clock", "print", "vase", "coin"]
SUBJECTS = ["horse", "ship", "tree", "saint"]
ENCODING = 32


def kind_of(document):
    return document.text["made as"][0]


def museum(count, first=1, kinds=KINDS[:7], encoded=True):
    """Half of the works are tagged with their subject, and some with "luck", which no picture shows.

    A fifth have no classification, and Smith catalogued a third.
    """
    fixed, rng = np.random.default_rng(0), np.random.default_rng(first)
    looks = {name: fixed.normal(size=ENCODING + FEATURE_COUNT) for name in KINDS + SUBJECTS}
    documents = []
    for number in range(first, first + count):
        kind, subject = str(rng.choice(kinds)), str(rng.choice(SUBJECTS))
        fields = {
            "title": [f"{subject}{rng.integers(3)}"],
            "classification": [kind] * (rng.random() < 0.8),
            "tags": [subject, *["luck"] * (rng.random() < 0.3)] * (rng.random() < 0.5),
            "extra": ["object", *["smith"] * (rng.random() < 0.33)],
        }
        terms = [Term(word, word, field) for field, words in fields.items() for word in words]
        features = rng.normal([looks[name][ENCODING:] for name in (kind, kind, subject, subject)], 0.7)
        image = rng.normal(looks[kind][:ENCODING] + 0.5 * looks[subject][:ENCODING], 0.4)
        encoding = {"image": (image / np.linalg.norm(image)).astype(np.float16)} if encoded else None
        text = fields | {"made as": [kind], "department": [kind], "shows": [subject]}
        documents.append(Document(number, text, terms, None, {"features": features.astype(np.float32)}, encoding))
    return documents
