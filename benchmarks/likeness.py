"""The time of each kind of picture query, and how much of the exact top 20 a pruned index keeps.

    VITRINE_HOME=... python -m benchmarks.likeness [--queries 100] [--crops]

It reads the live model of the installation that the environment names; benchmarks.scaling.growing makes large ones.
With --crops, which needs real pictures, crops of any place and shape also look for their works, without the encoder.
"""

import argparse
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable

import cv2
import django
import numpy as np

from vitrine.modeling import regions
from vitrine.modeling.corpus import Corpus, Document
from vitrine.modeling.likeness import Evidence, Likeness
from vitrine.modeling.likeness.spaces import as_query, pictures_of
from vitrine.modeling.vectors import leading

TOP = 20
SHARPENED = 3000
# A word is stood in for by the works that have it: a random share of them, between these bounds.
WORD_SHARES = (0.001, 0.2)


def kept(found: np.ndarray, exact: np.ndarray) -> float:
    """The share of the top that belongs there. Works that tie with the last exact one do."""
    return float((exact[leading(found, TOP)] >= exact[leading(exact, TOP)[-1]] - 1e-5).mean())


def measure(likeness: Likeness, queries: Corpus) -> None:
    assert likeness.learned and likeness.shelf
    random, every = np.random.default_rng(0), np.arange(likeness.works)
    seconds, shares = defaultdict(list), defaultdict(list)

    def timed(name: str, ask: Callable, *arguments: object) -> Evidence:
        start = time.process_time()
        answer = ask(*arguments)
        seconds[name].append(time.process_time() - start)
        return answer

    def compare(name: str, evidence: Evidence) -> None:
        exact = evidence.sharpened(every).log_ratio
        shares[name].append(kept(evidence.log_ratio, exact))
        word = np.float32(20) * (random.random(likeness.works) < np.exp(random.uniform(*np.log(WORD_SHARES))))
        both = timed(
            f"{name} beside a word, extra", lambda: evidence.sharpened(leading(word + evidence.log_ratio, SHARPENED))
        )
        shares[f"{name} beside a word, extra"].append(kept(word + both.log_ratio, word + exact))

    def ask_about(work: Document) -> None:
        look = work.regions, work.encoding
        compare("Region", timed("Region", likeness.region, *look, random.integers(len(work.regions["areas"]))))
        compare("Picture", timed("Picture", likeness.picture, *look))
        found = timed("Similar works", likeness.similar, *look)[likeness.shelf.rows]
        query = as_query(likeness.learned.spaces.looks(pictures_of([work])).wholes[0])
        shares["Similar works"].append(kept(found, likeness.shelf.wholes.best(query, every[: len(found)])))
        rgb = tuple(random.integers(256, size=3))
        timed("Colour in a place", likeness.colour, rgb, tuple(random.random(2)))
        timed("Colour anywhere", likeness.colour, rgb)

    for work in queries:
        ask_about(work)
    size = sum(value.nbytes for value in likeness.to_bundle().values() if isinstance(value, np.ndarray))
    print(f"{likeness.works:,} works, {size / likeness.works:,.0f} bytes each")
    print(f"{'CPU ms':32}{'p50':>7}{'p95':>7}{f'top {TOP} kept':>13}")
    for name, spent in seconds.items():
        median, slow = 1000 * np.percentile(spent, [50, 95])
        print(f"{name:32}{median:7.1f}{slow:7.1f}{np.mean(shares.get(name, 1)):13.1%}")


def find_crops(likeness: Likeness, pictures: Iterable[tuple[int, np.ndarray]]) -> None:
    """Each side is 22% to 70% of the picture's, and the crop is saved as a JPEG."""
    random, ranks = np.random.default_rng(0), []
    for row, pixels in pictures:
        sides = random.uniform(0.22, 0.7, 2)
        corner = random.uniform(0, 1 - sides)
        saved = cv2.imencode(
            ".jpg", regions.cropped(pixels, (*corner, *corner + sides)), (cv2.IMWRITE_JPEG_QUALITY, 85)
        )
        scores = likeness.picture(regions.analyse(cv2.imdecode(saved[1], cv2.IMREAD_COLOR)), None).log_ratio
        ranks.append((scores >= scores[row]).sum())
    print(f"A crop finds its work first {np.equal(ranks, 1).mean():.1%} of the time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--queries", type=int, default=100)
    parser.add_argument("--crops", action="store_true")
    args = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vitrine.settings")
    django.setup()
    from vitrine.collection import images
    from vitrine.collection.models import Work
    from vitrine.modeling import analyses, versions

    if not (version := versions.live()):
        parser.error("train this installation first")
    keys = Work.objects.with_public_image().order_by("pk").values_list("pk", flat=True)
    chosen = np.random.default_rng(0).permutation(keys)[: args.queries].tolist()
    model, works = versions.Model(version), Work.objects.filter(pk__in=chosen)
    measure(model.likeness, analyses.documents(works, version.methods))
    if args.crops:
        ids = model.work_ids
        find_crops(model.likeness, ((np.searchsorted(ids, w.pk), images.pixels(w.cover_id, 512)) for w in works))


if __name__ == "__main__":
    main()
