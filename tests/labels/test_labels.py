from dataclasses import replace
from itertools import accumulate, chain, count, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vitrine.modeling import language
from vitrine.modeling.corpus import Document
from vitrine.modeling.labels import glossary, label_groups, naming, wording
from vitrine.modeling.labels.subjects import BY_SPELLING
from vitrine.modeling.language.sensitive import default_never_inferred

_ids = count(1)


def works(number=8, years=None, **fields):
    text = {field: [value] if isinstance(value, str) else value for field, value in fields.items()}
    terms = language.analyse(text)
    return [Document(next(_ids), text, terms, years) for _ in range(number)]


def family(*groups, **options):
    """Every label of each group, where the groups are the root's children."""
    corpus = [work for group in groups for work in group]
    members = [range(*span) for span in pairwise([0, *accumulate(map(len, groups))])]
    return label_groups(corpus, [-1] + [0] * len(groups), [range(len(corpus)), *members], **options)[1:]


def named(*groups, **options):
    return [labels[0].text for labels in family(*groups, **options)]


def all_text(*groups, **options):
    return " ".join(label.text for labels in family(*groups, **options) for label in labels).lower()


def test_a_label_says_just_enough_to_tell_a_group_from_its_siblings(wordnet):
    assert named(
        works(object_name="Armet", medium="Steel") + works(object_name="Morion") + works(object_name="Sallet"),
        works(title="Landscape in Mist", classification="Paintings", medium="Ink on silk"),
        works(title="Evening Landscape", classification="Paintings", medium="Oil on canvas"),
        works(title="Head", classification="Sculpture", medium="Marble"),
        works(title="Head", classification="Sculpture", medium="Bronze"),
    ) == ["Helmets", "Ink landscapes", "Oil landscapes", "Marble heads", "Bronze heads"]


def test_a_mixed_group_is_named_for_its_parts_and_a_few_strays_change_nothing(wordnet):
    mixed = works(10, object_name="Clock") + works(7, object_name="Sword")
    nearly_pure = works(19, object_name="Helmet") + works(1, object_name="Gauntlet")
    assert named(mixed, nearly_pure) == ["Clocks and swords", "Helmets"]


def test_a_label_that_is_true_of_a_minority_says_so(wordnet):
    kinds = ["Coin", "Chair", "Map", "Doll", "Basket", "Tile", "Mask", "Lamp", "Hat", "Spoon", "Flute", "Box"]
    jumble = works(6, object_name="Clock") + [work for kind in kinds for work in works(1, object_name=kind)]
    assert named(jumble, works(object_name="Helmet"))[0] == "Clocks and more"


def test_titles_alone_are_enough(wordnet):
    groups = [works(title=title) for title in ("Marble bust", "Horses by a Gate", "Mrs. Ann Reed", "Virgin and Child")]
    assert named(*groups) == ["Busts", "Horses", "Portraits", "Madonnas"]


def test_a_picture_is_not_what_it_shows(wordnet):
    pictures = works(title="Vase", classification="Paintings")
    assert named(pictures, works(title="Vase", classification="Ceramics"))[0] == "Paintings"


def test_a_tag_that_names_no_thing_is_used_as_it_stands(wordnet):
    groups = (works(classification="Prints", tags=[tag]) for tag in ("Autumn", "Dancing"))
    assert named(*groups) == ["Autumn", "Dancing"]


@pytest.mark.parametrize(
    "titles",
    [
        ("Portrait d’un inconnu", "Paysage d’hiver", "Nature morte aux huîtres", "Barques à marée basse"),
        ("Bildnis eines Ratsherrn", "Winterlandschaft", "Stillleben mit Austern", "Boote bei Ebbe"),
        ("Portret van een onbekende", "Rivierlandschap", "Stilleven met oesters", "Boot op het strand"),
        ("Retrato de un desconocido", "Paisaje de invierno", "Naturaleza muerta", "Barcos en la playa"),
    ],
)
def test_titles_in_common_languages_give_themes(wordnet, titles):
    assert named(*(works(title=title) for title in titles)) == ["Portraits", "Landscapes", "Still lifes", "Boats"]


def test_names_and_media_in_another_language_give_kinds_and_materials(wordnet):
    assert named(
        works(object_name="borstbeeld", medium="wit marmer"),
        works(object_name="borstbeeld", medium="gegoten brons"),
        works(object_name="merklap", medium="wol"),
    ) == ["Marble busts", "Bronze busts", "Merklap"]


def test_an_unknown_language_is_quoted(wordnet):
    titles = ("Żaglówki", "Dziewczyna i pies", "Żniwa", "山水")
    assert named(*(works(title=title) for title in titles)) == ["Żaglówki", "Dziewczyna", "Żniwa", "山水"]


def test_a_name_that_wordnet_lacks_may_be_a_label(wordnet):
    groups = (works(title=title, classification="Prints") for title in ("On the Kisokaido", "Horse", "The Ship"))
    assert named(*groups)[0] == "Kisokaido"


def test_labels_need_no_wordnet(no_wordnet):
    groups = works(object_name="Helmet"), works(title="Two horses"), works(title="The windmill")
    assert named(*groups) == ["Helmets", "Horses", "Windmill"]


def test_empty_words_never_appear(wordnet):
    text = all_text(
        works(title="Untitled", object_name="Artifact", classification="Objects", tags=["Entity"]),
        works(title="Untitled object", object_name="Artefacts", tags=["Things"], artists=["Unknown maker"]),
    )
    assert text
    assert not any(word in text for word in ("untitled", "artifact", "artefact", "object", "entit", "thing", "unknown"))


def test_words_that_are_never_inferred_never_appear(wordnet):
    labels = family(
        works(title="Gypsy", tags=["Gypsies"], classification="Paintings"),
        works(title="Slaves", tags=["Slaves"], classification="Paintings"),
        works(title="Apache", tags=["Apaches"], classification="Paintings"),
        works(title="Woman", tags=["Women", "Japanese"], culture="Japanese", classification="Paintings"),
    )
    assert all(labels)
    texts = [label.text for group in labels for label in group]
    assert list(filter(default_never_inferred().matches, texts)) == []
    assert not any(word in text.lower() for text in texts for word in ("gyps", "slave", "apache", "japanese women"))


def test_a_curators_words_and_the_uninformative_ones_are_left_out(wordnet):
    groups = works(title="Horse", medium="Oil on canvas"), works(title="Windmill", medium="Chalk")
    assert {"horses", "windmills"} <= set(all_text(*groups).split())
    text = all_text(*groups, excluded=["horse"], uninformative=["windmill.n.01"])
    assert "horse" not in text
    assert "windmill" not in text


def test_each_part_of_a_label_names_works_that_bear_it_out(wordnet):
    clocks, swords = works(7, object_name="Clock"), works(6, object_name="Sword")
    best = family(clocks + swords, works(object_name="Helmet"))[0][0]
    assert [set(ids) for ids in best.witnesses] == [{work.id for work in part} for part in (clocks, swords)]


def test_a_child_repeats_nothing_that_its_parent_says(wordnet):
    corpus = works(16, object_name="Helmet") + works(object_name="Clock")
    labels = label_groups(corpus, [-1, 0, 0, 1, 1], [range(24), range(16), range(16, 24), range(8), range(8, 16)])
    assert [node[0].text for node in labels[1:]] == ["Helmets", "Clocks", "Assorted helmets", "Other helmets"]


def tree_of(*branches):
    """The best labels of the root's children, then of their children, for branches that are lists of groups."""
    leaves = [(parent, group) for parent, branch in enumerate(branches, 1) for group in branch]
    corpus = [work for _, group in leaves for work in group]
    rows = {work.id: row for row, work in enumerate(corpus)}
    groups = [corpus, *(list(chain(*branch)) for branch in branches), *(group for _, group in leaves)]
    parents = [-1] + [0] * len(branches) + [parent for parent, _ in leaves]
    labels = label_groups(corpus, parents, [[rows[work.id] for work in group] for group in groups])
    return [node[0].text for node in labels[1:]]


def test_the_largest_group_has_a_name_of_its_own_beside_narrower_ones(wordnet):
    media = ("Wood", "Wax", "Ivory", "Jade", "Bone", "Amber", "Iron", "Glass", "Plaster")
    mixed = [work for medium in media for work in works(2, object_name="Head", medium=medium)]
    assert named(works(object_name="Head", medium="Bronze"), mixed, works(object_name="Clock")) == [
        "Bronze heads",
        "Heads",
        "Clocks",
    ]


def test_a_child_is_named_no_more_broadly_than_its_parent(wordnet):
    halberds = [works(object_name="Halberd", medium="Steel", culture=culture) for culture in ("Swiss", "German")]
    labels = tree_of(halberds, [works(object_name="Partisan") + works(40, object_name="Clock")])
    assert [labels[0], *labels[2:4]] == ["Halberds", "Swiss halberds", "German halberds"]


def test_dates_tell_apart_groups_that_nothing_else_does(wordnet):
    clocks = [works(object_name="Clock", years=(year, year)) for year in (1803, 1825, 1861, 1888)]
    assert named(clocks[0] + clocks[1], clocks[2] + clocks[3]) == ["Clocks, 1800–1830", "Clocks, 1860–1890"]


def test_no_child_contradicts_its_parent(wordnet):
    men, women = (works(size, medium="Oil", tags=["Portraits", tag]) for size, tag in ((40, "Men"), (5, "Women")))
    others = works(10, medium="Oil", tags=["Portraits", "Children"]) + works(30, medium="Oil", tags=["Landscapes"])
    labels = tree_of([men, women], [others])
    assert labels[0] == "Portraits"
    assert labels[2:4] == ["Portraits of men", "Portraits of women"]


def test_a_label_owns_up_to_a_child_of_another_kind(wordnet):
    strays = works(2, object_name="Chair") + works(2, object_name="Coin")
    labels = tree_of([works(36, object_name="Clock"), strays], [works(object_name="Helmet")])
    assert labels[0] == "Clocks and more"


def test_scenes_and_saints_are_not_paintings_of_men(wordnet):
    subjects = (["Men", "Women"], ["Men", "Saints"], ["Men", "Portraits"], ["Trees"])
    groups = [works(classification="Paintings", tags=tags) for tags in subjects]
    assert named(*groups)[0] == "Scenes with people"
    assert not any(" men" in label.text for labels in family(*groups)[:2] for label in labels)


def test_a_titles_aside_is_no_subject_where_tags_say_what_is_shown(wordnet):
    groups = (works(title=title, classification="Drawings", tags=["Carriages"]) for title in ("On Springs", "Landau"))
    assert "spring" not in all_text(*groups)


def test_a_list_repeats_no_word(wordnet):
    clocks = works(60, object_name="Clock")  # So that the names are taken for English.
    burgonets = works(object_name="Burgonet") + works(object_name="Closed burgonet")
    assert named(burgonets, works(object_name="Armet"), clocks) == ["Burgonets", "Armets", "Clocks"]
    fanciful = works(object_name="Rebec") + works(object_name="Bass rebec")
    assert not any(label.text.lower().count("rebec") > 1 for label in family(fanciful, clocks)[0])


def test_a_long_label_gives_way_to_a_short_one(wordnet):
    prints = works(classification="Woodblock prints", culture="Japan")
    paintings = works(object_name="Hanging scroll", culture="China")
    assert named(prints + paintings, works(object_name="Clock", culture="French"))[0] in (
        "Asian art",
        "Prints and paintings",
    )


def test_a_narrow_theme_implies_its_broader_one(wordnet):
    rivers, mountains = (works(classification="Prints", tags=[tag]) for tag in ("Rivers", "Mountains"))
    labels = tree_of([rivers, mountains], [works(classification="Prints", tags=["Portraits"])])
    assert labels[0] == "Landscapes"
    assert labels[2:4] == ["River landscapes", "Mountain landscapes"]


class Prompts:
    """An encoder that knows three prompts, each along its own axis."""

    KNOWN = ("a helmet", "an oil painting", "a still life")

    def __call__(self, texts):
        return np.array([[text == known for known in self.KNOWN] for text in texts], np.float32)

    @staticmethod
    def pictured(documents, *vector, **changes):
        return [replace(work, encoding={"image": np.array(vector, np.float16)}, **changes) for work in documents]


def test_the_encoder_names_works_whose_records_are_silent():
    groups = Prompts.pictured(works(), 1, 0, 0), Prompts.pictured(works(), 0, 1, 1)
    assert named(*groups, encode_text=Prompts()) == ["Helmets", "Still lifes"]
    assert named(*groups, encode_text=lambda texts: None) == named(*groups)


def test_the_encoder_yields_to_the_record_and_to_a_curators_mark():
    catalogued = Prompts.pictured(works(object_name="Bowl"), 1, 0, 0)
    marked = Prompts.pictured(works(), 1, 0, 0, describable=False)
    assert "helmet" not in all_text(catalogued, marked, encode_text=Prompts())


def test_a_large_collection_is_sampled_and_read_in_order():
    class Counted(list):
        def __getitem__(self, row):
            read.extend([] if isinstance(row, slice) else [row])
            return super().__getitem__(row)

    read = []
    corpus = Counted(works(1, object_name="Clock") * 50_000 + works(1, object_name="Sword") * 50_000)
    rows = np.arange(len(corpus))
    labels = label_groups(corpus, [-1, 0, 0], [rows, rows[:50_000], rows[50_000:]])
    assert [node[0].text for node in labels[1:]] == ["Clocks", "Swords"]
    assert read == sorted(set(read))
    assert len(read) <= 2 * naming.MOST_SAMPLE


_WORDS = st.sampled_from(["Head of a man", "Vase", "Paintings", "marble", "de la", "Paysage", "山水", "-", "ᅠ", "Ⅷ"])
_TEXT = _WORDS | st.text(max_size=12)
_RECORDS = st.dictionaries(
    st.sampled_from(["title", "tags", "object_name", "classification", "medium", "culture", "artists", "period"]), _TEXT
)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 3), _RECORDS), min_size=1, max_size=5))
def test_any_records_give_every_group_a_short_label_of_its_own(groups):
    labels = family(*(works(size, **record) for size, record in groups))
    assert [bool(each) for each in labels] == [size > 0 for size, _ in groups]
    texts = [label.text for each in labels for label in each]
    assert len(set(texts)) == len(texts)
    assert [text for text in texts if text != text.strip() or not 0 < len(text) <= 60] == []


def test_every_translation_is_a_word_that_labels_know():
    tables = (glossary.kinds(), glossary.themes(), *glossary.modifiers().values())
    known = set(BY_SPELLING).union(*(table.entries for table in tables))
    assert [english for _, (english, _) in glossary.rows("foreign.txt") if glossary.key_of(english) not in known] == []


@pytest.mark.parametrize(
    ("one", "many"),
    [("lady", "ladies"), ("knife", "knives"), ("coat of arms", "coats of arms"), ("sheep", "sheep"), ("box", "boxes")],
)
def test_plurals(one, many):
    assert wording.plural(one) == many
