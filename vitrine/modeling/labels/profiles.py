"""Gathers a work's traits from its record and its picture. What is catalogued outranks what is seen."""

from collections.abc import Collection
from dataclasses import replace

from vitrine.modeling.corpus import Corpus, Document, TextEncoder
from vitrine.modeling.labels import catalogued, foreign, seen, subjects
from vitrine.modeling.labels.glossary import PICTURE, is_shipped
from vitrine.modeling.labels.traits import WORKS, Profile, Slot, Trait
from vitrine.modeling.labels.wording import SITTERS
from vitrine.modeling.language.installation import installed

# A work with no artist is anonymous, not perhaps by Hokusai.
_SILENT_WHEN_EMPTY = frozenset(Slot) - {Slot.KEYWORD, Slot.ARTIST, Slot.DATES}


class Profiler:
    def __init__(self, corpus: Corpus, uninformative: Collection[str], encode_text: TextEncoder | None) -> None:
        self._foreign = foreign.foreign_fields(corpus)
        self._senseless = [field for field in subjects.FIELDS if field in self._foreign or not installed()]
        self._uninformative = frozenset(uninformative)
        self._seen_kind, self._seen_theme = seen.kind_choice(encode_text), seen.theme_choice(encode_text)
        self._shared: dict[Trait, Trait] = {}

    def __call__(self, written: Document) -> Profile:
        document = foreign.in_english(written, self._foreign) if self._foreign else written
        document = replace(document, terms=[term for term in document.terms if term.key not in self._uninformative])
        traits = self._kinds(document)
        picture = PICTURE in traits
        if picture or not any(map(is_shipped, traits)):
            # A photograph of an object has its backdrop's colour and shape, not the object's.
            traits.update(subjects.sitter_of(written), seen.looks_of(document))
        own_names = {trait.alone for trait in traits}
        shown = subjects.subjects_of(document, self._senseless)
        seen_theme = self._seen_theme(document) if picture else ()
        traits.update(
            (trait for trait in shown if trait.attached not in own_names),
            subjects.themes_of(document),
            subjects.keywords_of(written, self._senseless, self._foreign, self._uninformative),
            catalogued.materials_of(document, picture),
            catalogued.origins_of(document, picture),
            catalogued.eras_of(document),
            catalogued.artists_of(document),
            seen_theme,
        )
        traits = subjects.with_people_settled(traits)
        year = catalogued.year_of(document)
        silent = set(_SILENT_WHEN_EMPTY).difference(trait.slot for trait in traits)
        if document.tags or seen_theme:
            silent.discard(Slot.THEME)
        # A title names little of what a picture shows, but a portrait shows little more than its sitter.
        is_told = document.tags or any(trait.alone in SITTERS for trait in seen_theme)
        silent = silent - {Slot.SUBJECT} if is_told else silent | {Slot.SUBJECT}
        # Profiles outlive this call by the hundred thousand, so equal traits share one object.
        kept = (self._shared.setdefault(trait, trait) for trait in traits - {PICTURE})
        return Profile(document.id, (WORKS, *kept), tuple(silent), year)

    def _kinds(self, document: Document) -> set[Trait]:
        traits = catalogued.kinds_of(document, english="object_name" not in self._foreign)
        if PICTURE in traits:
            return traits  # A painting called "Vase of Flowers" is no vase.
        titled = catalogued.titled_kinds(document, english="title" not in self._foreign)
        if any(map(is_shipped, traits)):
            # The title may only narrow what the record says.
            return traits if traits.isdisjoint(titled) else traits.union(titled)
        seen_kind = self._seen_kind(document)
        return traits.union(seen_kind if PICTURE in seen_kind else titled or seen_kind)
