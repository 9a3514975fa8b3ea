"""Outdoor subjects for the drawn sample."""

import math
from random import Random

from vitrine.collection.sample.canvas import COLOURS, CREAM, INK, Canvas, Colour, Drawing, mixed, steps

# The top of the sky, the horizon, the land, and the light in the sky.
HOURS: dict[str, tuple[Colour, Colour, Colour, str]] = {
    "at sunset": ((112, 70, 120), (255, 176, 92), (58, 36, 66), "sun"),
    "at dawn": ((150, 176, 214), (253, 214, 190), (62, 78, 112), "sun"),
    "at noon": ((92, 158, 214), (222, 238, 240), (38, 88, 74), "sun"),
    "by moonlight": ((12, 18, 48), (58, 86, 130), (8, 14, 30), "moon"),
}
SEASONS: dict[str, tuple[Colour, Colour, Colour]] = {
    "spring": ((238, 170, 186), (140, 180, 104), (206, 228, 236)),
    "summer": ((58, 122, 66), (184, 186, 88), (150, 200, 230)),
    "autumn": ((212, 104, 40), (172, 132, 70), (244, 222, 180)),
    "winter": ((250, 250, 252), (232, 236, 242), (150, 164, 184)),
}


def _sky(chance: Random, hour: str, height: float) -> tuple[Canvas, Colour, Colour, str]:
    top, horizon, land, light = HOURS[hour]
    canvas = Canvas(chance.choice([1.3, 1.5, 1.7]), top, mixed(horizon, CREAM, 0.1))
    if light == "moon":
        for _ in range(70):
            canvas.oval((chance.random(), chance.random() * 0.6), chance.uniform(0.001, 0.004), CREAM)
    centre = chance.uniform(0.2, 0.8), 0.17 if hour in ("at noon", "by moonlight") else height
    canvas.oval(centre, chance.uniform(0.06, 0.1), mixed(horizon, (255, 250, 226), 0.85))
    return canvas, horizon, land, light


def mountains(chance: Random) -> Drawing:
    hour, form = chance.choice(list(HOURS)), chance.choice(["mountains", "hills"])
    canvas, horizon, land, light = _sky(chance, hour, 0.33)
    for depth in steps(4):
        height, roughness = (0.085, 0.55) if form == "mountains" else (0.05, 0.2)
        canvas.ridge(chance, 0.48 + 0.38 * depth, height, roughness, mixed(horizon, land, 0.3 + 0.7 * depth))
    description = f"Ranges of {form} fade into the distance under the {light}."
    return Drawing(canvas, f"{form} {hour}", description, ["Landscapes", form.title(), light.title()])


def boats(chance: Random) -> Drawing:
    hour, count = chance.choice(list(HOURS)), chance.choice([1, 2, 3])
    canvas, horizon, land, light = _sky(chance, hour, 0.5)
    water = mixed(land, COLOURS["blue"], 0.6)
    for depth in steps(30):
        canvas.box(0, 0.58 + 0.42 * depth, 1, 1, mixed(mixed(horizon, water, 0.55), water, depth))
    for _ in range(90):
        x, y = chance.random(), chance.uniform(0.6, 1)
        canvas.line([(x, y), (x + chance.uniform(0.02, 0.08), y)], mixed(water, horizon, 0.5), 0.004)
    for place in range(count):
        centre = (place + chance.uniform(0.35, 0.65)) / count, chance.uniform(0.68, 0.84)
        size = (centre[1] - 0.42) * (1.25 - 0.15 * count)
        for outline, colour in (
            ([(-0.5, 0), (0.55, 0), (0.36, 0.15), (-0.38, 0.15)], INK),
            ([(0, -0.05), (0, -1.15), (-0.46, -0.05)], CREAM),
            ([(0.04, -0.05), (0.04, -0.95), (0.5, -0.05)], chance.choice([CREAM, COLOURS["red"], COLOURS["orange"]])),
        ):
            canvas.polygon(canvas.around(centre, [(x * size, y * size) for x, y in outline]), colour)
    subject = ("sailing boat", "two sailing boats", "three sailing boats")[count - 1]
    return Drawing(
        canvas, f"{subject} {hour}", f"Sails on a calm sea, under the {light}.", ["Boats", "Sea", light.title()]
    )


def town(chance: Random) -> Drawing:
    hour = chance.choice(list(HOURS))
    canvas, horizon, land, light = _sky(chance, hour, 0.3)
    for depth in steps(2):
        left = -0.02
        while left < 1:
            width, top = chance.uniform(0.07, 0.13), 0.42 + 0.24 * depth + chance.uniform(-0.1, 0.08)
            wall = mixed(mixed(horizon, land, 0.4 + 0.45 * depth), chance.choice(list(COLOURS.values())), 0.14)
            canvas.box(left, top, left + width, 1, wall)
            canvas.polygon([(left, top), (left + width / 2, top - 0.07), (left + width, top)], mixed(wall, INK, 0.3))
            for row in range(8):
                for x in (left + width * 0.22, left + width * 0.6):
                    glass = COLOURS["yellow"] if chance.random() < (0.6 if light == "moon" else 0.15) else land
                    canvas.box(x, top + 0.03 + row * 0.075, x + width * 0.18, top + 0.07 + row * 0.075, glass)
            left += width
    title = f"{chance.choice(['town', 'houses', 'rooftops'])} {hour}"
    return Drawing(
        canvas, title, "Tall houses with pointed roofs and rows of windows.", ["Houses", "Towns", light.title()]
    )


def tree(chance: Random) -> Drawing:
    season = chance.choice(list(SEASONS))
    leaf, ground, sky = SEASONS[season]
    canvas = Canvas(chance.choice([0.8, 1]), sky, CREAM)
    canvas.ridge(chance, 0.78, 0.025, 0.2, mixed(ground, sky, 0.4))
    canvas.ridge(chance, 0.85, 0.015, 0.2, ground)
    branches = [((0.5, 0.92), 0.0, 0.21)]
    for start, turn, length in branches:
        end = canvas.around(start, [(0, -length)], turn)[0]
        canvas.line([start, end], (72, 52, 44), length**1.5 * 0.4 + 0.001)
        if length > 0.028:
            branches += [
                (end, turn + side * chance.uniform(0.2, 0.62), length * chance.uniform(0.68, 0.79)) for side in (-1, 1)
            ]
    for (x, y), _, _ in branches[20:] * 3:
        if season == "winter":
            canvas.oval((chance.random(), chance.random()), 0.003, leaf)
        else:
            spot = x + chance.gauss(0, 0.025), y + chance.gauss(-0.02, 0.025)
            shade = mixed(leaf, chance.choice([INK, CREAM, COLOURS["yellow"]]), chance.uniform(0, 0.3))
            canvas.oval(spot, 0.009, shade, 1.8, chance.uniform(0, math.pi))
    cover = {"spring": "blossom", "winter": "snow"}.get(season, "leaves")
    return Drawing(
        canvas, f"tree in {season}", f"A lone tree in a field, with {cover}.", ["Trees", "Landscapes", season.title()]
    )
