"""Times a trained installation over HTTP, through gunicorn.

python -m benchmarks.scaling.serving [--requests N] [--load SECONDS]
"""

import argparse
import http.client
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice, repeat
from pathlib import Path
from urllib.parse import urlencode

import httpx
import numpy as np
from django.conf import settings

from benchmarks.scaling.visitors import Visitors, timed
from tests.services import free_port, wait_until
from vitrine.collection import images
from vitrine.collection.models import Work
from vitrine.modeling import encoding, publishing, versions
from vitrine.modeling.models import ModelVersion

CLIENTS = 8
WARM_UP = 10


@contextmanager
def server() -> Iterator[tuple[subprocess.Popen, int]]:
    port = free_port()
    environment = os.environ | {"VITRINE_BIND": f"127.0.0.1:{port}"}
    process = subprocess.Popen([sys.executable, "-m", "vitrine", "serve"], env=environment, stdout=subprocess.DEVNULL)
    try:
        yield process, port
    finally:
        process.terminate()
        process.wait()


def connect(port: int) -> http.client.HTTPConnection:
    return http.client.HTTPConnection("127.0.0.1", port)


def report(name: str, seconds: Iterable[float]) -> None:
    median, slow = 1000 * np.percentile(list(seconds), [50, 95])
    print(f"  {name:44}p50 {median:7.1f} ms   p95 {slow:7.1f} ms", flush=True)


def time_pages(port: int, visitors: Visitors, count: int) -> None:
    for name, paths in {
        "Search API: words": visitors.searches("/api/search"),
        "Search API: a stored region": visitors.searches("/api/search", words=False, region=True),
        "Search API: words and a region": visitors.searches("/api/search", region=True),
        "Search page: words": visitors.searches("/search"),
        "Suggestions": visitors.suggestions(),
        "Home page": repeat("/"),
        "Group page": visitors.group_pages(),
        "Work page": visitors.work_pages(),
        "A work's similar works": visitors.work_pages("similar"),
        "Artist page": visitors.artist_pages(),
        "Thumbnail": visitors.thumbnails(),
    }.items():
        connection = connect(port)
        report(name, [timed(connection, path) for path in islice(paths, WARM_UP + count)][WARM_UP:])


def time_encoder(port: int, visitors: Visitors, count: int) -> None:
    phrases, connection = visitors.uncatalogued_phrases(), connect(port)
    paths = [f"/api/search?{urlencode({'q': phrase})}" for phrase in islice(phrases, WARM_UP + count)]
    report("Search API: words that need the text model", [timed(connection, path) for path in paths][WARM_UP:])

    seconds = []
    for work in Work.objects.with_public_image().order_by("pk")[:22]:
        files = {"image": ("picture", bytes(images.rendition(work.cover_id, images.ACCESS_SIZE).data))}
        form = httpx.Request("POST", "/", files=files)
        seconds.append(timed(connection, "/api/annotate", "POST", body=form.read(), headers=form.headers))
    report("Describe an uploaded picture", seconds[2:])
    report("Peer: SigLIP 2 text encoding and exact scan", list(peer(islice(phrases, WARM_UP + count)))[WARM_UP:])


def peer(phrases: Iterable[str]) -> Iterator[float]:
    """In this process, with no HTTP, filters or records. A scan takes as long whatever the vectors hold."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(settings.VITRINE_ENCODER).eval()
    tokenizer = AutoTokenizer.from_pretrained(settings.VITRINE_ENCODER)
    pictures = torch.rand(Work.objects.count(), model.config.vision_config.hidden_size)
    for phrase in phrases:
        start = time.perf_counter()
        with torch.inference_mode():
            tokens = tokenizer([phrase], padding="max_length", max_length=64, return_tensors="pt")
            (pictures @ model.text_model(**tokens).pooler_output[0]).topk(20)
        yield time.perf_counter() - start


def load(port: int, visitors: Visitors, seconds: int) -> None:
    paths, lock, end = visitors.mixed(), threading.Lock(), time.monotonic() + seconds
    times, errors = [], []

    def visit() -> None:
        connection = connect(port)
        while time.monotonic() < end:
            with lock:
                path = next(paths)
            try:
                times.append(timed(connection, path))
            except (OSError, http.client.HTTPException) as error:
                errors.append(error)
                connection.close()

    waiting = ModelVersion.objects.exclude(pk=versions.live().pk).latest("pk")
    with ThreadPoolExecutor(CLIENTS) as pool:
        visits = [pool.submit(visit) for _ in range(CLIENTS)]
        time.sleep(seconds / 2)
        publishing.publish(waiting)
        for each in visits:
            each.result()
    print(f"  Mixed load, with a publish: {len(times) / seconds:.0f} requests/s, {len(errors)} errors {errors[:3]}")
    report(f"  a request, {CLIENTS} at a time", times)


def own_megabytes(parent: int) -> float:
    """The most that a web process holds beside the mapped files and the pages that it shares with the others."""
    children = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
    totals = (Path(f"/proc/{child}/smaps_rollup").read_text() for child in children)
    return max(int(re.search(r"Private_Dirty: +(\d+)", text)[1]) for text in totals) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--requests", type=int, default=150, help="of each kind")
    parser.add_argument("--load", type=int, default=0, metavar="SECONDS", help="needs a second stored version")
    args = parser.parse_args()
    visitors = Visitors()
    first = next(visitors.searches("/api/search"))

    start = time.perf_counter()
    with server() as (process, port):
        wait_until(lambda: timed(connect(port), first), "the server", [ConnectionError])
        print(f"  From a restart to the first search: {time.perf_counter() - start:.1f} s", flush=True)
        # While the text model loads, searches go on without it, which would flatter them.
        if client := encoding.client(versions.live(), wait=True):
            client.texts(["load the model"])
        time_pages(port, visitors, args.requests)
        if args.load:
            load(port, visitors, args.load)
        print(f"  A web process's own memory: {own_megabytes(process.pid):.0f} MB", flush=True)
        if client:
            time_encoder(port, visitors, args.requests // 3)
            client.stop()


if __name__ == "__main__":
    main()
