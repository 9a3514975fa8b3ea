"""Reading a corpus of any size in bounded memory."""

from collections.abc import Iterator

from vitrine.modeling.corpus import Corpus

BLOCK = 1024
# A table of words or tags by works holds at most this many bytes.
MAX_CELLS = 200_000_000


def blocks(corpus: Corpus) -> Iterator[tuple[slice, Corpus]]:
    for start in range(0, len(corpus), BLOCK):
        yield slice(start, start + BLOCK), corpus[start : start + BLOCK]


def spaced(corpus: Corpus, most: int) -> Corpus:
    return corpus[:: len(corpus) // most + 1]
