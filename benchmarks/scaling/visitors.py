"""What visitors ask of an installation: addresses drawn from its own works, none of them twice."""

import http.client
import random
import re
import time
from collections.abc import Iterator
from itertools import cycle
from urllib.parse import quote, urlencode

from vitrine.collection import images
from vitrine.collection.models import Artist, Work
from vitrine.search import browsing

SAMPLE = 3000
MOODS = ["melancholy", "windswept", "sunlit", "overgrown", "crowded", "moonlit", "frosty", "jubilant", "crumbling"]
SCENES = ["alleyway", "lighthouse", "picnic", "avalanche", "carousel", "fishmonger", "thunderstorm", "greenhouse"]
TIMES = ["at daybreak", "after rainfall", "seen from afar", "in wintertime", "by candlelight"]


class Visitors:
    def __init__(self, seed: int = 0) -> None:
        self.chance = random.Random(seed)
        keys = list(Work.objects.with_public_image().values_list("pk", flat=True))
        self.works = list(Work.objects.filter(pk__in=self.chance.sample(keys, min(SAMPLE, len(keys)))))
        self.groups = [branch.id for branch in browsing.current().branches()[1:]]
        self.artists = list(Artist.objects.values_list("slug", flat=True))
        self.asked: set[str] = set()

    def _shuffled(self, values: list) -> Iterator:
        return cycle(self.chance.sample(values, len(values)))

    def phrases(self) -> Iterator[str]:
        """One to three words of a work's title, tags, medium and artist."""
        for work in self._shuffled(self.works):
            words = re.findall(r"[^\W\d]{4,}", " ".join([work.title, *work.tags, work.medium, *work.artists]).lower())
            phrase = " ".join(self.chance.sample(words, min(len(words), self.chance.choice([1, 1, 2, 2, 3]))))
            if phrase and phrase not in self.asked:
                self.asked.add(phrase)
                yield phrase

    def uncatalogued_phrases(self) -> Iterator[str]:
        return self._shuffled([f"{mood} {scene} {when}" for mood in MOODS for scene in SCENES for when in TIMES])

    def searches(self, path: str, words: bool = True, region: bool = False) -> Iterator[str]:
        for phrase, work in zip(self.phrases(), self._shuffled(self.works), strict=False):
            items = {"q": phrase if words else "", "region": f"0@work:{work.identifier}" if region else ""}
            yield f"{path}?{urlencode(items)}"

    def group_pages(self) -> Iterator[str]:
        return (f"/groups/{group}" for group in self._shuffled(self.groups))

    def artist_pages(self) -> Iterator[str]:
        return (f"/artists/{slug}" for slug in self._shuffled(self.artists))

    def work_pages(self, prefix: str = "works") -> Iterator[str]:
        return (f"/{prefix}/{quote(work.identifier)}" for work in self._shuffled(self.works))

    def thumbnails(self) -> Iterator[str]:
        return (images.image_url(work) for work in self._shuffled(self.works))

    def suggestions(self) -> Iterator[str]:
        return (f"/search/suggestions?{urlencode({'q': work.title[:4]})}" for work in self._shuffled(self.works))

    def mixed(self) -> Iterator[str]:
        """Half are thumbnails; a real visit has many more, but they would flatter the figure."""
        weights = {
            self.thumbnails(): 10,
            self.group_pages(): 3,
            self.work_pages(): 3,
            self.searches("/search"): 1.5,
            self.searches("/search", region=True): 0.5,
            self.suggestions(): 1.5,
            cycle(["/"]): 0.5,
        }
        while True:
            yield next(self.chance.choices(list(weights), list(weights.values()))[0])


def timed(connection: http.client.HTTPConnection, path: str, method: str = "GET", **request: object) -> float:
    """Seconds from sending the request to the last byte of a good reply."""
    start = time.perf_counter()
    connection.request(method, path, **request)
    reply = connection.getresponse()
    reply.read()
    if reply.status >= 400:
        raise http.client.HTTPException(f"{reply.status} for {path}")
    return time.perf_counter() - start
