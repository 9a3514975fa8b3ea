"""The traits that a work's picture gives it: the encoder's choice of kind and theme, and plain colour and shape."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from vitrine.modeling.corpus import Document, TextEncoder
from vitrine.modeling.labels import glossary
from vitrine.modeling.labels.glossary import Traits
from vitrine.modeling.labels.traits import Slot, Trait

# Upper bounds of the hue angle in CIELAB, in degrees.
_HUES = ((45, "red"), (85, "brown"), (110, "yellow"), (200, "green"), (300, "blue"), (340, "purple"), (361, "red"))
_GRAY_CHROMA = 7
_DARK, _PALE = 35, 72
_OBLONG = 1.5
_SUBJECT_PROMPTS = {
    "animals": ("animals", "a painting of an animal"),
    "birds": ("birds", "a painting of birds on a branch"),
    "buildings": ("a building",),
    "carriages": ("a carriage",),
    "flowers": ("flowers", "a painting of flowers and blossoms"),
    "horses": ("horses", "a painting of a horse"),
    "trees": ("a study of trees",),
    "bamboo": ("bamboo",),
}
_SITTERS = {"a portrait of a man": "men", "a portrait of a woman": "women", "a portrait of a child": "children"}


class Choice:
    """Picks the prompt that is nearest to a picture. The prompts are encoded on first use."""

    def __init__(self, prompts: dict[str, Traits], encode_text: TextEncoder | None) -> None:
        self._prompts, self._traits, self._encode_text = list(prompts), list(prompts.values()), encode_text

    @cached_property
    def _vectors(self) -> np.ndarray | None:
        vectors = self._encode_text(self._prompts) if self._encode_text else None
        return None if vectors is None else np.asarray(vectors, np.float32)

    def __call__(self, document: Document) -> Traits:
        if document.encoding is None or not document.describable or self._vectors is None:
            return ()
        return self._traits[int(np.argmax(self._vectors @ document.encoding["image"].astype(np.float32)))]


def kind_choice(encode_text: TextEncoder | None) -> Choice:
    prompts = dict(glossary.kinds().prompts)
    for prompt in prompts:  # A prompt that names a tradition, such as ukiyo-e, gives it too.
        prompts[prompt] += next(glossary.origins().scan(glossary.key_of(prompt)), ())
    return Choice(prompts, encode_text)


def theme_choice(encode_text: TextEncoder | None) -> Choice:
    prompts = dict(glossary.themes().prompts)
    for prompt, name in _SITTERS.items():
        prompts[prompt] += (Trait(Slot.SUBJECT, name, name),)
    for name, asked in _SUBJECT_PROMPTS.items():
        prompts.update(dict.fromkeys(asked, (Trait(Slot.SUBJECT, name, name),)))
    return Choice(prompts, encode_text)


def looks_of(document: Document) -> Iterator[Trait]:
    """The picture's overall tone, hue and format."""
    if document.regions is None or not document.describable:
        return
    lightness, a, b = (document.regions["areas"] @ document.regions["features"][:, :3]).tolist()
    angle = math.degrees(math.atan2(b, a)) % 360
    hue = "gray" if math.hypot(a, b) < _GRAY_CHROMA else next(name for bound, name in _HUES if angle < bound)
    tone = "dark" if lightness < _DARK else "pale" if lightness > _PALE else ""
    aspect = document.regions["aspect"].item()
    shape = "wide" if aspect > _OBLONG else "tall" if aspect < 1 / _OBLONG else ""
    for word in filter(None, (tone, shape, hue, tone and f"{tone} {hue}")):
        yield Trait(Slot.LOOK, "", word)
