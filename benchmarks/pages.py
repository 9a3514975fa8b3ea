"""The CPU time and SQL queries of the visitors' pages, and what a results page weighs before it is scrolled.

    VITRINE_HOME=a/trained/home python -m benchmarks.pages [--no-browser]

Addresses are drawn at random from the collection, and only the home page and the overview repeat by design.
"""

import argparse
import os
import random
import shutil
import time
from collections.abc import Callable
from urllib.parse import urlencode

import django
import numpy as np

REQUESTS = 100
WEIGHED = 12
# Width, height and pixel density.
SCREENS = [(390, 844, 3), (1440, 900, 2)]


def addresses() -> dict[str, list[str]]:
    from vitrine.search import browsing
    from vitrine.site import cards, listings, makers, mosaics

    chance, atlas = random.Random(0), browsing.current()
    assert atlas, "Train first."
    works = cards.of_keys(chance.choices(listings.everything(), k=REQUESTS))
    groups = chance.choices(atlas.branches()[1:], k=REQUESTS)
    artists = makers.directory().all
    prolific = chance.choices(artists, [artist.total for artist in artists], k=REQUESTS)
    words = dict.fromkeys(chance.choice(card.work.tags or card.title.split()) for card in works)
    return {
        "home": ["/"] * REQUESTS,
        "overview": ["/overview"] * REQUESTS,
        "group": [mosaics.group_url(group.id) for group in groups],
        "work": [card.url for card in works],
        "its details": [card.url.replace("works", "details", 1) for card in works if card.src],
        "similar works": [card.url.replace("works", "similar", 1) for card in works],
        "artists": [f"/artists?page={chance.randrange(1, len(artists) // 120 + 2)}" for _ in range(REQUESTS)],
        "artist": [f"/artists/{artist.slug}" for artist in prolific],
        "results": [f"/search?{urlencode({'q': word})}" for word in words],
        "the same by API": [f"/api/search?{urlencode({'q': word, 'limit': 30})}" for word in words],
    }


def time_pages(kinds: dict[str, list[str]]) -> None:
    from django.db import connection
    from django.test import Client

    client = Client(headers={"host": "localhost", "accept-encoding": "gzip", "hx-request": "true"})
    counts: list[int] = []

    def counted(execute: Callable, *arguments: object) -> object:
        counts[-1] += 1
        return execute(*arguments)

    print("page            median ms  p95 ms  SQL queries")
    for kind, (first, *urls) in kinds.items():
        client.get(first)
        times, counts = [], []
        for url in urls:
            counts.append(0)
            start = time.process_time()
            with connection.execute_wrapper(counted):
                assert client.get(url).status_code == 200, url
            times.append(1000 * (time.process_time() - start))
        print(f"{kind:15} {np.median(times):9.1f} {np.percentile(times, 95):7.1f}  {min(counts)} to {max(counts)}")


def weigh_pages(urls: list[str]) -> None:
    from playwright.sync_api import sync_playwright
    from pytest_django.live_server_helper import LiveServer

    from tests.browser import QUIET, TRANSFERRED

    server = LiveServer("localhost")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for width, height, density in SCREENS:
            weights = []
            for url in urls:
                page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=density)
                page.goto(server.url + url, wait_until="networkidle")
                page.wait_for_timeout(1000)  # Pictures below the screen come one by one.
                weights.append(page.evaluate(TRANSFERRED) / 1000)
                page.close()
            print(f"results at {width} px, empty cache: median {np.median(weights):.0f} KB, most {max(weights):.0f} KB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "vitrine.settings"
    django.setup()
    kinds = addresses()
    time_pages(kinds)
    if not options.no_browser:
        weigh_pages(kinds["results"][:WEIGHED])


if __name__ == "__main__":
    main()
