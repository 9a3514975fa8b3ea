"""The catalogue's nearest word to one that it doesn't have."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from vitrine.modeling.ranking.stack import Stack

MIN_LENGTH = 4
TWO_SLIPS_FROM = 8
CANDIDATES = 20


def correction(stack: Stack, word: str) -> str | None:
    """The commonest public word among those fewest slips away: a letter added, dropped, changed or swapped."""
    if len(word) < MIN_LENGTH or not word.isalpha():
        return None
    slips = 1 + (len(word) >= TWO_SLIPS_FROM)
    near = {
        other: distance
        for index in stack.indexes
        for other, distance, _ in process.extract(
            word, index.records.common_words, scorer=OSA.distance, score_cutoff=slips, limit=CANDIDATES
        )
    }
    ranked = [
        (distance, -count, other) for other, distance in near.items() if distance and (count := holders(stack, other))
    ]
    return min(ranked)[2] if ranked else None


def holders(stack: Stack, word: str) -> int:
    """How many public works have this very spelling."""
    return len(stack.rows(lambda index: index.records.rows_spelling(word)))
