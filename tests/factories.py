"""Small works, pictures and catalogues for tests. Everything is drawn here and is the same on every run."""

import csv
import io
import itertools
import random
from pathlib import Path

from PIL import Image, ImageDraw

from vitrine.collection import editing, renditions
from vitrine.collection.models import Work

# Each theme has its own words, colours and shape, so that a model can tell them apart.
THEMES = [
    {"noun": "horse", "tags": ["Horses", "Animals"], "classification": "Paintings", "medium": "Oil on canvas",
     "artist": "Painter of the Horses", "ground": (70, 140, 60), "figure": (120, 70, 30), "shape": "box"},
    {"noun": "ship", "tags": ["Ships", "Sea"], "classification": "Prints", "medium": "Woodblock print",
     "artist": "Harbour Workshop", "ground": (40, 90, 190), "figure": (245, 245, 235), "shape": "triangle"},
    {"noun": "vase", "tags": ["Vases", "Flowers"], "classification": "Ceramics", "medium": "Terracotta",
     "artist": "Red Kiln", "ground": (225, 220, 205), "figure": (200, 40, 30), "shape": "disc"},
    {"noun": "helmet", "tags": ["Helmets", "Armor"], "classification": "Arms", "medium": "Steel",
     "artist": "Master of the Visor", "ground": (25, 25, 30), "figure": (220, 190, 60), "shape": "disc"},
]  # fmt: skip


def picture(ground=(225, 220, 205), figure=(200, 40, 30), shape="disc", size=(96, 72), seed=0):
    """One shape on a plain ground. The seed moves it a little and makes the file unique."""
    chance = random.Random(seed)
    image = Image.new("RGB", size, ground)
    width, height = size
    x0, y0, x1, y1 = (
        (edge + chance.uniform(-0.08, 0.08)) * side
        for edge, side in zip((0.25, 0.25, 0.75, 0.75), (width, height, width, height), strict=True)
    )
    draw = ImageDraw.Draw(image)
    if shape == "triangle":
        draw.polygon([(x0, y1), (x1, y1), ((x0 + x1) / 2, y0)], fill=figure)
    else:
        (draw.ellipse if shape == "disc" else draw.rectangle)((x0, y0, x1, y1), fill=figure)
    image.putpixel((0, 0), tuple(channel ^ (seed >> 4 * place & 15) for place, channel in enumerate(ground)))
    return image


def encoded(image, format="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def picture_bytes(**options):
    return encoded(picture(**options))


def make_work(image=True, **fields):
    """A saved work. `image` is True for a drawn one, None for none, a file's bytes, or a list of those."""
    # From the database, so that a work's picture doesn't depend on which tests ran before.
    numbers = itertools.count(Work.objects.count() + 1)
    number = next(each for each in numbers if not Work.objects.filter(identifier=f"work-{each}").exists())
    work = Work.objects.create(**{"identifier": f"work-{number}", "title": f"Work {number}", **fields})
    files = image if isinstance(image, list) else [picture_bytes(seed=number) if image is True else image]
    if image:
        editing.set_images({work.pk: [renditions.add(file).pk for file in files]})
        work.refresh_from_db()
    return work


def themed(number):
    """The fields and the picture of the `number`th work of a small collection. Themes take turns."""
    theme = THEMES[number % len(THEMES)]
    year = 1600 + 100 * (number % len(THEMES)) + number // len(THEMES) % 100
    fields = {
        "identifier": f"{theme['noun']}-{number}",
        "title": f"{('Small', 'Old', 'Large')[number % 3]} {theme['noun']}",
        "artists": [theme["artist"]],
        "date": str(year),
        "year_from": year,
        "year_to": year,
        **{name: theme[name] for name in ("tags", "classification", "medium")},
    }
    return fields, picture_bytes(ground=theme["ground"], figure=theme["figure"], shape=theme["shape"], seed=number)


def make_collection(count=24):
    """Saved works with images: horse-0, ship-1, vase-2, helmet-3, horse-4 and so on."""
    return [make_work(image, **fields) for fields, image in map(themed, range(count))]


def write_csv(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return Path(path)


def write_catalogue(folder, count=24):
    """The works of `make_collection` as catalogue.csv and images/ in a folder. Returns the CSV file's path."""
    (folder / "images").mkdir(parents=True, exist_ok=True)
    rows = []
    for fields, image in map(themed, range(count)):
        name = f"images/{fields['identifier']}.png"
        (folder / name).write_bytes(image)
        rows.append(
            {
                "id": fields["identifier"],
                **{column: fields[column] for column in ("title", "date", "classification", "medium")},
                "artist": fields["artists"][0],
                "tags": "|".join(fields["tags"]),
                "image": name,
            }
        )
    return write_csv(folder / "catalogue.csv", rows)
