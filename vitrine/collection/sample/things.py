"""Objects, animals and patterns for the drawn sample."""

import math
from itertools import pairwise, product
from random import Random

from vitrine.collection.sample.canvas import COLOURS, CREAM, INK, Canvas, Colour, Drawing, mixed, steps

# Half the width of a vessel at even steps from its lip to its foot, and its height.
VESSELS = {
    "vase": ([0.11, 0.06, 0.13, 0.23, 0.22, 0.15, 0.09], 0.76),
    "jar": ([0.14, 0.24, 0.29, 0.29, 0.26, 0.21, 0.15], 0.58),
    "bottle": ([0.05, 0.035, 0.04, 0.09, 0.21, 0.22, 0.12], 0.78),
    "bowl": ([0.34, 0.33, 0.31, 0.27, 0.21, 0.13, 0.12], 0.3),
}
FRUITS = {"apples": ("red", 1.05), "oranges": ("orange", 1.0), "lemons": ("yellow", 1.3), "plums": ("purple", 1.15)}


def _vessel(canvas: Canvas, form: str, foot: float, scale: float, body: Colour, bands: list[Colour]) -> None:
    profile, height = VESSELS[form]
    radii = [low + (high - low) * t for low, high in pairwise(profile) for t in steps(30)[:-1]]
    smooth = [sum(near := radii[max(place - 12, 0) : place + 13]) / len(near) for place in range(len(radii))]
    for place, radius in enumerate(smooth):
        y, half = foot - height * scale * (1 - place / len(smooth)), radius * scale / canvas.aspect
        colour = bands[place // 6 % len(bands)] if bands and (60 <= place < 132 or place < 6) else body
        for left, right in pairwise(steps(16)):
            lit = mixed(colour, INK, 1.1 * (left - 0.35) ** 2)
            canvas.box(0.5 + half * (2 * left - 1), y, 0.5 + half * (2 * right - 1), y + 0.006, lit)


def pottery(chance: Random) -> Drawing:
    form, name = chance.choice(list(VESSELS)), chance.choice(["blue", "red", "green", "yellow"])
    canvas = Canvas(1.2 if form == "bowl" else 0.8, (168, 168, 172), (228, 226, 222))
    foot = 0.68 if form == "bowl" else 0.5 + VESSELS[form][1] / 2
    canvas.oval((0.54, foot), 0.022, (176, 174, 172), 9)
    second = chance.choice([CREAM, INK])
    bands = [chance.choice([second, second, COLOURS[name]]) for _ in range(3)] + [second, COLOURS[name]]
    _vessel(canvas, form, foot, 1.3 if form == "bowl" else 1, COLOURS[name], bands)
    return Drawing(canvas, f"{name} {form}", f"A glazed {form} with painted bands.", ["Vessels", f"{form.title()}s"])


def flowers(chance: Random) -> Drawing:
    name = chance.choice(["red", "yellow", "pink", "purple", "orange"])
    canvas = Canvas(0.8, (30, 32, 34), chance.choice([(62, 58, 48), (40, 58, 62)]))
    canvas.box(0, 0.86, 1, 1, (96, 66, 46))
    heads = canvas.around(
        (0.5, 0.33),
        [
            (0.075 * n**0.5 * math.cos(2.4 * n), 0.066 * n**0.5 * math.sin(2.4 * n))
            for n in range(chance.randint(7, 12))
        ],
        chance.random(),
    )
    for x, y in heads:
        canvas.line([(0.5, 0.68), ((x + 1) / 3, (y + 0.68) / 2), (x, y)], COLOURS["green"])
        canvas.oval(
            ((x + 0.5) / 2 + chance.gauss(0, 0.07), y / 2 + 0.31), 0.016, COLOURS["green"], 3.2, chance.uniform(0, 3)
        )
    _vessel(canvas, "vase", 0.92, 0.42, chance.choice([CREAM, COLOURS["blue"]]), [])
    petals = chance.choice([5, 8, 13])
    for head in heads:
        size, colour = chance.uniform(0.03, 0.042), mixed(COLOURS[name], CREAM, chance.uniform(0, 0.4))
        for turn in (math.tau * t + head[0] * 9 for t in steps(petals)[:-1]):
            petal = mixed(colour, INK, chance.uniform(0, 0.15))
            canvas.oval(canvas.around(head, [(size, 0)], turn)[0], size * 3.6 / petals, petal, petals / 4, turn)
        canvas.oval(head, size * 0.42, (110, 70, 30) if name == "yellow" else COLOURS["yellow"])
    return Drawing(
        canvas,
        f"{name} flowers in a vase",
        "A bouquet on a table, against a dark wall.",
        ["Flowers", "Vases", "Still life"],
    )


def fruit(chance: Random) -> Drawing:
    kind = chance.choice(list(FRUITS))
    name, stretch = FRUITS[kind]
    canvas = Canvas(1.3, (44, 38, 34), (92, 76, 58))
    canvas.box(0, 0.7, 1, 1, chance.choice([(132, 90, 56), (206, 200, 184)]))
    heap = [(0.5, 0.3), (0.43, 0.42), (0.57, 0.42), (0.35, 0.52), (0.5, 0.53), (0.65, 0.52)][chance.randint(0, 1) :]

    def piece(x: float, y: float) -> None:
        x, turn = x + chance.gauss(0, 0.008), chance.uniform(-0.5, 0.5)
        for t in steps(14)[:-1]:
            colour = mixed(mixed(COLOURS[name], INK, 0.35), mixed(COLOURS[name], CREAM, 0.3), t)
            canvas.oval((x - 0.022 * t, y - 0.03 * t), 0.09 * (1 - t) / stretch**0.5, colour, stretch, turn)

    for place in heap:
        piece(*place)
    _vessel(canvas, "bowl", 0.82, 0.95, chance.choice([CREAM, COLOURS["blue"], COLOURS["green"]]), [])
    piece(chance.choice([0.17, 0.82]), 0.8)
    return Drawing(
        canvas, f"bowl of {kind}", f"Ripe {kind} heaped in a bowl on a table.", ["Fruit", "Bowls", "Still life"]
    )


def butterfly(chance: Random) -> Drawing:
    name, other = chance.sample(list(COLOURS), 2)
    canvas = Canvas(1.2, CREAM)
    wings = [((0.16, 0.13), 0.13, 1.3, 0.9), ((0.21, -0.09), 0.14, chance.uniform(1.5, 1.8), -chance.uniform(0.4, 0.7))]
    spot = chance.uniform(0.025, 0.05)
    for ((x, y), radius, stretch, turn), side in product(wings, (-1, 1)):
        centre, eye = canvas.around((0.5, 0.5), [(side * x, y), (side * x * 1.3, y * 1.4)])
        for share, colour in (1, INK), (0.88, COLOURS[name]), (0.6, mixed(COLOURS[name], CREAM, 0.3)):
            canvas.oval(centre, radius * share, colour, stretch, side * turn)
        for share, colour in (1, INK), (0.75, COLOURS[other]), (0.3, CREAM):
            canvas.oval(eye, spot * share, colour)
        canvas.line([(0.5, 0.38), (0.5 + side * 0.02, 0.27), (0.5 + side * 0.06, 0.2)], INK, 0.004)
    canvas.oval((0.5, 0.53), 0.17, INK, 0.14)
    return Drawing(
        canvas,
        f"{name} butterfly",
        "A butterfly with spotted wings spread open.",
        ["Butterflies", "Insects", "Animals"],
    )


def fish(chance: Random) -> Drawing:
    name, count, facing = (
        chance.choice(["red", "orange", "yellow", "pink"]),
        chance.choice([1, 3, 5]),
        chance.choice([-1, 1]),
    )
    canvas = Canvas(1.4, (96, 176, 184), (16, 66, 96))
    for _ in range(16):
        x, height = chance.random(), chance.uniform(0.2, 0.55)
        canvas.line([(x + 0.012 * math.sin(9 * t + 40 * x), 1 - height * t) for t in steps(20)], (30, 104, 86), 0.014)
    places = [(0.5, 0.47), (0.24, 0.24), (0.76, 0.7), (0.76, 0.22), (0.22, 0.7)]
    for x, y in places[:count]:
        centre, size = (x + chance.gauss(0, 0.02), y), 0.17 / count**0.45
        fins = [
            (-1.4, 0),
            (-2.6, -0.8),
            (-2.3, 0),
            (-2.6, 0.8),
            (-1.4, 0),
            (-0.6, 1.25),
            (0.5, 0.6),
            (0.6, -0.8),
            (-0.8, -1.35),
        ]
        canvas.polygon(
            canvas.around(centre, [(facing * a * size, b * size) for a, b in fins]), mixed(COLOURS[name], INK, 0.2)
        )
        canvas.oval(centre, size, COLOURS[name], 1.8)
        *stripes, eye = canvas.around(
            centre, [(facing * a * size, b * size) for a, b in ((-0.7, 0), (0.2, 0), (1.15, -0.2))]
        )
        for stripe in stripes:
            canvas.oval(stripe, size * 0.9, CREAM, 0.14)
        canvas.oval(eye, size * 0.12, INK)
    title = f"{name} fish" if count == 1 else f"shoal of {name} fish"
    return Drawing(canvas, title, "Striped fish swim among weeds in deep water.", ["Fish", "Sea", "Animals"])


def quilt(chance: Random) -> Drawing:
    names, count, motif = (
        chance.sample(list(COLOURS), 2),
        chance.choice([3, 4, 5]),
        chance.choice(["stars", "diamonds"]),
    )
    canvas = Canvas(1, COLOURS[names[0]])
    canvas.box(0.05, 0.05, 0.95, 0.95, CREAM)
    size = 0.43 / count
    for row, column in product(range(count), repeat=2):
        centre = 0.07 + size * (2 * column + 1), 0.07 + size * (2 * row + 1)
        for share, colour in (1, COLOURS[names[(row + column) % 2]]), (0.55, CREAM), (0.3, COLOURS[names[1]]):
            radii = [1, 0.55] * 8 if motif == "stars" else [1] * 4
            turns = [math.tau * t for t in steps(len(radii))]
            points = [
                (r * size * share * math.cos(t), r * size * share * math.sin(t))
                for r, t in zip(radii, turns, strict=False)
            ]
            canvas.polygon(canvas.around(centre, points), colour)
    description = f"A patchwork pattern of {motif} in {names[0]} and {names[1]}."
    return Drawing(canvas, f"quilt with {names[0]} {motif}", description, ["Patterns", motif.title()])


def circles(chance: Random) -> Drawing:
    names = chance.sample(list(COLOURS), 3)
    canvas = Canvas(chance.choice([0.8, 1, 1.25]), chance.choice([CREAM, INK]))
    for radius in sorted((chance.uniform(0.05, 0.28) for _ in range(chance.randint(4, 8))), reverse=True):
        centre = chance.uniform(0.15, 0.85), chance.uniform(0.15, 0.85)
        for share in steps(4)[:0:-1]:
            canvas.oval(centre, radius * share, mixed(COLOURS[chance.choice(names)], CREAM, chance.uniform(0, 0.3)))
    description = f"Overlapping rings of {names[0]}, {names[1]} and {names[2]}."
    return Drawing(canvas, f"{names[0]} and {names[1]} circles", description, ["Patterns", "Circles", "Abstraction"])
