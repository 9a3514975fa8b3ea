"""Gathers a work's traits from its record and its picture. What is catalogued outranks what is seen."""

from collections.abc import Callable
from functools import lru_cache

from vitrine.modeling.corpus import Corpus, Document, TextEncoder
from vitrine.modeling.labels import catalogued, seen, subjects
from vitrine.modeling.labels.glossary import PICTURE, is_shipped
from vitrine.modeling.labels.traits import WORKS, Profile, Slot, Trait
from vitrine.modeling.labels.wording import SITTERS
from vitrine.modeling.language.spelling import words
from vitrine.modeling.language.tagging import lexicon

_LANGUAGE_SAMPLE = 300


class Profiler:
    def __init__(self, corpus: Corpus, unfit: Callable[[str], bool], encode_text: TextEncoder | None) -> None:
        self.english = is_english(corpus)
        self._seen_kind, self._seen_theme = seen.kind_choice(encode_text), seen.theme_choice(encode_text)

        @lru_cache(maxsize=100_000)
        def fits(trait: Trait) -> bool:
            # An attached word is judged in its phrase: "Japanese" alone is a people, but "Japanese prints" are not.
            return trait != PICTURE and not unfit(trait.alone or f"{trait.attached} {WORKS.alone}")

        self._fits = fits

    def __call__(self, document: Document) -> Profile:
        traits = self._kinds(document)
        picture = PICTURE in traits
        if not any(map(is_shipped, traits)) or picture:
            traits.update(subjects.sitter_of(document))
        own_names = {trait.alone for trait in traits}
        traits.update(trait for trait in subjects.subjects_of(document) if trait.attached not in own_names)
        traits.update(
            subjects.themes_of(document),
            subjects.keywords_of(document, self.english),
            catalogued.materials_of(document, picture),
            catalogued.origins_of(document, picture),
            catalogued.eras_of(document),
            catalogued.artists_of(document),
            seen.looks_of(document),
        )
        seen_theme = self._seen_theme(document) if picture else ()
        traits.update(seen_theme)
        if subjects.MADONNAS in traits:
            traits = {trait for trait in traits if trait.alone not in SITTERS}
        silent = set(Slot) - {trait.slot for trait in traits} - {Slot.KEYWORD}
        if document.tags or seen_theme:
            silent.discard(Slot.THEME)
        # A title names little of what a picture shows.
        silent = silent - {Slot.SUBJECT} if document.tags else silent | {Slot.SUBJECT}
        return Profile({WORKS, *filter(self._fits, traits)}, silent)

    def _kinds(self, document: Document) -> set[Trait]:
        traits = catalogued.kinds_of(document, self.english)
        titled = catalogued.titled_kinds(document, self.english)
        if any(map(is_shipped, traits)):
            # The title may only narrow what the record says: a painting called "Vase of Flowers" is no vase.
            return traits.union(titled) if PICTURE not in traits and not traits.isdisjoint(titled) else traits
        seen_kind = self._seen_kind(document)
        return traits.union(seen_kind if PICTURE in seen_kind else titled or seen_kind)


def is_english(corpus: Corpus) -> bool:
    """Whether English grammar may be applied to the catalogue's own words."""
    sample = corpus[:: len(corpus) // _LANGUAGE_SAMPLE + 1]
    fields = ("title", "object_name", "classification", "medium")
    texts = (text for document in sample for field in fields for text in document.text.get(field, ()))
    known = [word in lexicon() for text in texts for word in words(text) if len(word) > 3 or not word.isascii()]
    return 2 * sum(known) >= len(known)
