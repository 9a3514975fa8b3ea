"""The encoder's speed and fidelity beside plain transformers, and the time to analyse an upload.

    python -m benchmarks.encoder ../shared/data/museum/images [--pictures 24] [--name MODEL]

Throughput is CPU time on one thread, as in a worker. The contenders take turns, so a busy machine harms them alike.
To see a CPU without bfloat16 or AVX-512: ONEDNN_MAX_CPU_ISA=AVX2 MKL_ENABLE_INSTRUCTIONS=AVX2, and read float32.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoProcessor

from vitrine.collection.decoding import decode
from vitrine.modeling import regions
from vitrine.modeling.encoder import DEFAULT_NAME, INPUT_SIZE, Encoder
from vitrine.modeling.encoder.service import Client
from vitrine.modeling.likeness.vectors import unit

PLAIN = "plain transformers"
BATCH = 8
TEXTS = ["horse", "a storm at sea", "Pferd im Schnee", "富士山", "mother and child", "bronze bell", "lotus", "fête"]


def compare(title: str, contenders: dict[str, Callable[[Sequence], np.ndarray]], batches: list[Sequence]) -> None:
    seconds, vectors = defaultdict(float), defaultdict(list)
    for encode in contenders.values():
        encode(batches[0][:1])
    for batch in batches:
        for name, encode in contenders.items():
            start = time.process_time()
            vectors[name].extend(unit(encode(batch).astype(np.float32)))
            seconds[name] += time.process_time() - start
    print(f"{title:22}{'CPU ms':>9}{'speed':>9}{'least cosine':>14}")
    for name, spent in seconds.items():
        cosine = np.vecdot(vectors[name], vectors[PLAIN]).min()
        print(f"  {name:20}{1000 * spent / len(vectors[name]):9.0f}{seconds[PLAIN] / spent:8.2f}x{cosine:14.4f}")


def time_models(name: str, paths: list[Path]) -> None:
    fastest, exact = Encoder(name), Encoder(name)
    exact.towers.dtype = torch.float32
    ours = {f"ours, {each.towers.dtype}".replace("torch.", ""): each for each in (exact, fastest)}
    model, processor = (kind.from_pretrained(exact.towers.folder) for kind in (AutoModel, AutoProcessor))

    @torch.inference_mode()
    def plain_pictures(batch: Sequence) -> np.ndarray:
        inputs = processor(images=[pixels for pixels, _ in batch], return_tensors="pt")
        return model.get_image_features(**inputs).pooler_output.numpy()

    @torch.inference_mode()
    def plain_texts(batch: Sequence) -> np.ndarray:
        inputs = processor(
            text=[text.lower() for text in batch], padding="max_length", max_length=64, return_tensors="pt"
        )
        return model.get_text_features(input_ids=inputs["input_ids"]).pooler_output.numpy()

    def with_regions(encoder: Encoder) -> Callable[[Sequence], np.ndarray]:
        return lambda batch: np.array([each["image"] for each in encoder.describe(*zip(*batch, strict=True))])

    pictures = [(pixels := decode(path, INPUT_SIZE), regions.analyse(pixels)) for path in paths]
    batches = [pictures[start : start + BATCH] for start in range(0, len(pictures), BATCH)]
    compare("A picture", {PLAIN: plain_pictures} | {key: with_regions(each) for key, each in ours.items()}, batches)
    compare(
        "A query's text", {PLAIN: plain_texts} | {key: each.texts for key, each in ours.items()}, [[t] for t in TEXTS]
    )


def time_uploads(name: str, paths: list[Path]) -> None:
    """Wall time, through the process that holds the encoder for visitors."""
    seconds = []
    with tempfile.TemporaryDirectory() as home:
        client = Client(name, Path(home), wait=True)
        try:
            for path in paths[:1] + paths:
                start = time.perf_counter()
                pixels = decode(path.read_bytes(), regions.INPUT_SIZE)
                assert client.describe([pixels], [regions.analyse(pixels)]), client.problem
                seconds.append(time.perf_counter() - start)
        finally:
            client.stop()
    median, slow = 1000 * np.percentile(seconds[1:], [50, 95])
    print(f"An upload decoded, cut and encoded: p50 {median:.0f} ms, p95 {slow:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pictures", type=int, default=24)
    parser.add_argument("--name", default=DEFAULT_NAME)
    args = parser.parse_args()
    paths = sorted(args.folder.iterdir())
    paths = paths[:: max(len(paths) // args.pictures, 1)][: args.pictures]
    torch.set_num_threads(1)
    time_models(args.name, paths)
    time_uploads(args.name, paths)


if __name__ == "__main__":
    main()
