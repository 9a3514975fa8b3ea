"""A small collection that needs no network. Its records say that it is drawn, and name no artist or date."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

from vitrine.collection.sample import scenes, things
from vitrine.collection.sample.canvas import Drawing

SUBJECTS: list[tuple[Callable[[Random], Drawing], str]] = [
    (scenes.mountains, "Landscapes"),
    (scenes.tree, "Landscapes"),
    (scenes.boats, "Seascapes"),
    (scenes.town, "Townscapes"),
    (things.flowers, "Still lifes"),
    (things.fruit, "Still lifes"),
    (things.pottery, "Pottery"),
    (things.butterfly, "Animal studies"),
    (things.fish, "Animal studies"),
    (things.quilt, "Patterns"),
    (things.circles, "Patterns"),
]
EACH = 14
LABEL = "Drawn by Vitrine as a sample. It is not a museum object."


def draw_into(folder: Path, progress: Callable[[str, int, int], None]) -> Iterator[dict[str, Any]]:
    """Writes the pictures, the same ones every time, and yields their records."""
    total = EACH * len(SUBJECTS)
    for number in range(total):
        progress("Drawing a sample collection", number, total)
        subject, classification = SUBJECTS[number % len(SUBJECTS)]
        chance = Random(number)
        drawing = subject(chance)
        path = folder / f"drawn-{number + 1}.jpg"
        drawing.canvas.finished(chance).save(path, quality=95)
        yield {
            "id": path.stem,
            "title": drawing.title.capitalize(),
            "description": drawing.description,
            "tags": drawing.tags,
            "classification": classification,
            "medium": "Computer drawing",
            "credit": LABEL,
            "source": "Vitrine's drawn sample",
            "image": path.name,
        }
