import warnings

import pytest

from vitrine.modeling import language
from vitrine.modeling.language import installation, priors
from vitrine.modeling.language.wordnet import CATEGORIES, FILES, NOUN, VERB


@pytest.fixture
def nltk_reader(wordnet, monkeypatch):
    """NLTK's reader over the same files. Debian's lack the table of categories, which it insists on."""
    import io

    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def open(self, file):
            if file == "lexnames":
                names = ["", "", "", *CATEGORIES, *[""] * 16]
                return io.StringIO("".join(f"{number} noun.{name} 1\n" for number, name in enumerate(names)))
            return super().open(file)

        def map_wn(self, version="wordnet"):
            return None

    monkeypatch.setattr(nltk.data, "path", [str(wordnet.folder)])
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(wordnet.folder), None)


def test_senses_names_and_hypernyms_are_those_that_nltk_reads(wordnet, nltk_reader):
    lemmas = sorted(nltk_reader.all_lemma_names(NOUN))
    for lemma in [*lemmas[::300], lemmas[-1], "head", "still_life"]:
        theirs = [each.synset() for each in nltk_reader.lemmas(lemma, NOUN)]
        ours = wordnet.senses(lemma, NOUN)
        assert [wordnet.name(sense.offset) for sense in ours] == list(dict.fromkeys(each.name() for each in theirs))
        above = {wordnet.name(offset): steps for offset, steps in wordnet.ancestors(ours[0].offset).items()}
        distances = sorted(theirs[0].hypernym_distances(), key=lambda pair: -pair[1])
        assert above == {synset.name(): steps for synset, steps in distances}


def test_inflected_forms_lead_to_their_lemmas(wordnet):
    assert wordnet.lemmas("geese", NOUN) == ("goose",)
    assert wordnet.lemmas("arms", NOUN) == ("arms", "arm")
    assert wordnet.lemmas("water_buffaloes", NOUN) == ("water_buffalo",)
    assert wordnet.lemmas("carried", VERB) == ("carry",)
    assert wordnet.lemmas("zzzz", NOUN) == wordnet.lemmas("!", NOUN) == wordnet.lemmas("", NOUN) == ()


def test_every_listed_museum_sense_is_a_sense_of_its_noun(wordnet):
    for noun, names in priors.museum_senses().items():
        assert set(names) <= {wordnet.name(offset) for offset in priors.usual_chances(noun, wordnet)}, noun


def test_nltks_copy_is_used_where_debians_is_missing(wordnet, no_wordnet, tmp_path):
    folder = tmp_path / "nltk_data/corpora/wordnet"
    folder.mkdir(parents=True)
    for name in FILES:
        (folder / name).symlink_to(wordnet.folder / name)
    assert installation.installed().folder == folder
    assert language.analyse({"title": ["Horse"]})[0].key == "horse.n.01"


def test_without_wordnet_words_are_plain_and_the_status_says_how_to_add_it(no_wordnet):
    terms = language.analyse({"title": ["Two Horses in the Snow"]})
    assert [term.key for term in terms] == ["two", "horse", "snow"]
    assert language.version().endswith("plain")
    assert not language.wordnet_status().available
    assert "wordnet-base" in language.wordnet_status().message
    assert language.related("steed") == language.senses_of("bust") == []
    assert [term.key for term in language.query_terms("horses")] == ["horse"]
