"""Covering and CPU time of the segmenters, beside scikit-image's slic + cut_normalized at the same working size.

    python -m benchmarks.regions ../shared/data/segmentation [--peer-every 5]

The folder holds images/NAME.jpg and truth/NAME-N.png. Parameters were tuned on every other image, from the first.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import graph, segmentation
from threadpoolctl import threadpool_limits

from vitrine.modeling import regions
from vitrine.modeling.regions.planes import WORKING_SIZE


def peer(pixels: np.ndarray) -> np.ndarray:
    picture = Image.fromarray(pixels)
    picture.thumbnail((WORKING_SIZE, WORKING_SIZE))
    small = np.asarray(picture)
    patches = segmentation.slic(small, n_segments=400, compactness=30, start_label=1)
    labels = graph.cut_normalized(patches, graph.rag_mean_color(small, patches, mode="similarity"), rng=0)
    return np.asarray(Image.fromarray(labels.astype(np.int32)).resize(pixels.shape[1::-1], Image.Resampling.NEAREST))


def covering(drawn: np.ndarray, found: np.ndarray) -> float:
    """Each drawn region's best overlap with a found one, weighted by its area."""
    both = np.zeros((int(drawn.max()) + 1, int(found.max()) + 1))
    np.add.at(both, (drawn, found), 1)
    areas = both.sum(1, keepdims=True)
    return float(np.average((both / np.maximum(areas + both.sum(0) - both, 1)).max(1), weights=areas[:, 0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer-every", type=int, default=1, help="run the slow peer on every Nth image only")
    args = parser.parse_args()
    methods = {name: lambda pixels, name=name: regions.segment(pixels, name) for name in regions.METHODS}
    methods["scikit-image"] = peer
    for method in methods.values():
        method(np.random.default_rng(0).integers(0, 255, (16, 16, 3), np.uint8))  # pay for imports outside the timing

    rows = defaultdict(list)
    for number, path in enumerate(sorted(args.folder.glob("images/*.jpg"))):
        pixels = np.asarray(Image.open(path).convert("RGB"))
        truths = [np.asarray(Image.open(each)) for each in args.folder.glob(f"truth/{path.stem}-*.png")]
        for name, method in methods.items():
            if method is not peer or number % args.peer_every == 0:
                start = time.process_time()
                found = method(pixels)
                seconds = time.process_time() - start
                score = np.mean([covering(drawn, found) for drawn in truths])
                rows[name].append((number, seconds, score, len(np.unique(found))))

    peer_seconds = np.array(rows["scikit-image"])[:, 1].mean()
    print(f"{'':14}{'covering':>9}{'held out':>9}{'regions':>9}{'CPU ms':>9}{'speed':>9}")
    for name, values in rows.items():
        number, seconds, score, count = np.array(values).T
        speed = peer_seconds / seconds[number % args.peer_every == 0].mean()
        figures = f"{score.mean():9.3f}{score[number % 2 == 1].mean():9.3f}{count.mean():9.1f}"
        print(f"{name:14}{figures}{1000 * seconds.mean():9.1f}{speed:8.0f}x")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
