"""A word plus a colour in a place, beside SigLIP 2 given the same in words.

    python -m benchmarks.colours FOLDER [--analysed HOME] [--benchmark DIR]

FOLDER keeps the data folders, and can be that of benchmarks.search. A right answer has the word among its hidden tags,
and the colour in 30% of that third of its pixels. Colours are named by plain HSV rules that search knows nothing of.
"""

import argparse
import csv
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import cv2
import django
import numpy as np
from scipy.stats import zscore
from sklearn.metrics import average_precision_score

from benchmarks.homes import Home
from vitrine.collection.decoding import decode

# The site's swatch, then ranges of hue (degrees), saturation and value.
COLOURS = {
    "red": ("b5312a", (-20, 15), (0.45, 1), (0.25, 1)),
    "gold": ("b8913f", (35, 60), (0.45, 1), (0.6, 1)),
    "brown": ("6b4529", (15, 45), (0.35, 1), (0.18, 0.6)),
    "green": ("4a7a3f", (70, 170), (0.15, 1), (0.12, 1)),
    "blue": ("2b4f96", (185, 260), (0.15, 1), (0.2, 1)),
    "white": ("f7f5f0", (-20, 340), (0, 0.12), (0.8, 1)),
    "grey": ("8c8c8a", (-20, 340), (0, 0.12), (0.3, 0.75)),
    "black": ("161514", (-20, 340), (0, 1), (0, 0.16)),
}
PLACES = ("at the top", "in the middle", "at the bottom")
PHRASINGS = ("{word} with {colour} {place}", "{word}, {colour} {place}", "{colour} {word}")
LEAST_SHARE = 0.3
FEWEST_ANSWERS = 6
# At most this share of a word's works may be right, so that the colour matters.
MOST_ANSWERS = 0.5
QUESTIONS_PER_COLOUR = 20


class Question(NamedTuple):
    word: str
    colour: str
    third: int
    right: np.ndarray  # for each test work


def colours_by_third(path: Path) -> np.ndarray:
    """Whether each third of a picture has each colour: (colours, thirds)."""
    hsv = cv2.cvtColor(cv2.resize(decode(path, 256), (96, 96)).astype(np.float32) / 255, cv2.COLOR_RGB2HSV)
    hsv[..., 0] = (hsv[..., 0] + 20) % 360 - 20
    masks = [cv2.inRange(hsv, *np.array(ranges, float).T) > 0 for _, *ranges in COLOURS.values()]
    return np.reshape(masks, (len(COLOURS), len(PLACES), -1)).mean(2) >= LEAST_SHARE


def questions(benchmark: Path) -> tuple[list[str], list[Question]]:
    """The test works' identifiers, and for each colour an even spread of the questions that have enough answers."""
    tags = dict(line.split("\t") for line in (benchmark / "test_tags.tsv").read_text("utf-8").splitlines())
    with (benchmark / "catalogue.csv").open(encoding="utf-8", newline="") as file:
        images = {work["id"]: benchmark / work["image"] for work in csv.DictReader(file)}
    coloured = np.array([colours_by_third(images[work]) for work in tags])
    held = [set(names.lower().split("|")) for names in tags.values()]
    words = sorted(word for word, count in Counter(w for each in held for w in each).items() if count >= FEWEST_ANSWERS)
    holders = {word: np.array([word in each for each in held]) for word in words}

    def about(number: int, colour: str) -> Iterator[Question]:
        for word, third in product(words, range(len(PLACES))):
            right = holders[word] & coloured[:, number, third]
            if FEWEST_ANSWERS <= right.sum() <= MOST_ANSWERS * holders[word].sum():
                yield Question(word, colour, third, right)

    possible = [list(about(*each)) for each in enumerate(COLOURS)]
    return list(tags), [each for some in possible for each in some[:: len(some) // QUESTIONS_PER_COLOUR + 1]]


def rankings(tested: list[str], asked: list[Question]) -> Iterator[tuple[str, np.ndarray]]:
    """Each ranker's scores: (questions, test works)."""
    from vitrine.collection.models import Work
    from vitrine.modeling import analyses, encoding, versions
    from vitrine.search import indexing
    from vitrine.search.items import Colour, Item, Words
    from vitrine.search.scoring import Verdict

    snapshot = indexing.current(wait=True)
    keys = dict(Work.objects.values_list("identifier", "pk"))
    rows = snapshot.rows_of([keys[work] for work in tested])

    def ours(*items: Item) -> np.ndarray:
        return Verdict(snapshot, items).scores[rows]

    def colour(question: Question) -> Colour:
        red, green, blue = bytes.fromhex(COLOURS[question.colour][0])
        return Colour((red, green, blue), (0.5, (question.third + 0.5) / len(PLACES)))

    yield "Vitrine: word and colour", np.array([ours(Words(each.word), colour(each)) for each in asked])
    yield "Vitrine: the word alone", np.array([ours(Words(each.word)) for each in asked])
    if client := encoding.client(versions.live(), wait=True):
        documents = analyses.documents(Work.objects.filter(identifier__in=tested), versions.live().methods)
        vectors = {each.id: each.encoding["image"] for each in documents}
        pictures = np.array([vectors[keys[work]] for work in tested], np.float32)

        def peer(phrasing: str) -> np.ndarray:
            texts = [phrasing.format(word=each.word, colour=each.colour, place=PLACES[each.third]) for each in asked]
            return zscore(client.texts(texts) @ pictures.T, axis=1)

        for phrasing in PHRASINGS:
            yield f"SigLIP 2: {phrasing}", peer(phrasing)
        yield "SigLIP 2: {word} + {colour} {place}", peer("{word}") + peer("{colour} {place}")
        client.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--analysed", type=Path, metavar="HOME")
    parser.add_argument("--benchmark", type=Path, default=Path(__file__).parents[2] / "shared/data/museum/benchmark")
    parser.add_argument("--no-encoder", dest="encoder", action="store_false")
    args = parser.parse_args()
    folder = args.folder.resolve() / ("catalogue" if args.encoder else "catalogue-plain")
    home = Home(folder, args.benchmark / "catalogue.csv", encoder=args.encoder, analysed=args.analysed)
    home.run("train")
    os.environ.clear()
    os.environ.update(home.environment, DJANGO_SETTINGS_MODULE="vitrine.settings")
    django.setup()

    tested, asked = questions(args.benchmark)
    counts = Counter(each.colour for each in asked)
    print(f"{'Mean average precision':44}{'all':>7}" + "".join(f"{colour:>7}" for colour in counts))
    print(f"{'Questions':44}{len(asked):7}" + "".join(f"{count:7}" for count in counts.values()))
    for name, scores in rankings(tested, asked):
        precisions = defaultdict(list)
        for question, own in zip(asked, scores, strict=True):
            for column in ("all", question.colour):
                precisions[column].append(average_precision_score(question.right, own))
        print(f"{name:44}" + "".join(f"{np.mean(each):7.3f}" for each in precisions.values()), flush=True)


if __name__ == "__main__":
    main()
