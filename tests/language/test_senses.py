import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import senses as benchmark
from vitrine.modeling import language
from vitrine.modeling.language import senses
from vitrine.modeling.language.wordnet import NOUN

DATA = Path(__file__).parents[3] / "shared/data"
PATH = "path, stone, trees, mountains"
DRESSING_ROOM = "A maid waits in a dressing room, beside a vanity with a chair and a mirror, with tea on a tray."


def meaning(wordnet, line, token):
    sense = next(sense for word, sense in language.read(line) if word.token.lower() == token)
    return wordnet.synset(sense.offset).definition


@pytest.mark.parametrize(
    ("line", "token", "definition"),
    [
        (PATH, "path", "a way especially designed"),
        (DRESSING_ROOM, "vanity", "low table with mirror"),
        ("Vanity and Pride", "vanity", "feelings of excessive pride"),
        ("mouse, rodent", "mouse", "small rodents"),
        ("mouse, electronic device", "mouse", "hand-operated electronic"),
        ("Marble Bust of a Man", "bust", "a sculpture"),
        ("The relief was carved in marble and shows a battle.", "relief", "sculpture"),
        ("Relief of the Besieged Garrison", "relief", "freeing a city"),
        ("This print is a study for the figure on the left.", "print", "picture or design printed"),
        ("This print is a study for the figure on the left.", "study", "preliminary drawing"),
        ("Saint Jerome in His Study", "study", "a room"),
        ("Porcelain plate", "plate", "dish"),
        ("Plate 7 from a book of engravings", "plate", "illustration"),
        ("Standing Figure", "figure", "model of a bodily form"),
        ("Bronze ritual vessel", "vessel", "container"),
        ("Vessels in a Storm", "vessels", "craft"),
        ("Hanging scroll", "scroll", "document"),
        ("Frieze with acanthus scrolls", "scrolls", "round shape"),
        ("Venus and Cupid", "venus", "goddess"),
        ("Virgin and Child", "virgin", "mother of Jesus"),
        ("They said that the study of unemployment and inflation was a relief to the economy.", "relief", "feeling"),
    ],
)
def test_a_noun_takes_the_sense_that_its_text_calls_for(wordnet, line, token, definition):
    assert definition in meaning(wordnet, line, token)


@pytest.mark.parametrize(
    ("line", "token", "name"), [(PATH, "path", "path.n.02"), (DRESSING_ROOM, "vanity", "dressing_table.n.01")]
)
def test_the_bare_rule_gets_the_papers_examples_right(wordnet, line, token, name):
    nouns = [word for word, _ in language.read(line) if word.pos == NOUN]
    chosen = dict(zip((noun.token for noun in nouns), senses.choose_by_bare_rule(nouns, wordnet), strict=True))
    assert wordnet.name(chosen[token].offset) == name


@pytest.mark.skipif(not DATA.exists(), reason="The shared data is absent.")
def test_senses_match_the_first_sense_on_senseval_and_clearly_beat_it_on_museum_text(wordnet):
    choosers = benchmark.choosers(wordnet)

    def gain(questions):
        questions = list(questions)
        ours, first = (benchmark.outcomes(questions, choosers[who], wordnet) for who in ("Vitrine", "first sense"))
        return benchmark.f1(ours) - benchmark.f1(first)

    assert gain(benchmark.senseval(DATA / "senses", "senseval2", wordnet)) >= 0
    assert gain(benchmark.senseval(DATA / "senses", "senseval3", wordnet)) >= 0
    assert gain(benchmark.museum_sample(DATA, "fresh", wordnet)) > 0.08


def run_senses(given):
    command = [sys.executable, Path(__file__).parents[2] / "manage.py", "senses"]
    return subprocess.run(command, input=given, capture_output=True, check=False)


def test_the_command_answers_each_line_with_a_list(wordnet):
    lines = run_senses("Busts and coats of arms\n\nKörner\u2028Xyzzy".encode()).stdout.splitlines()
    assert [json.loads(line) for line in lines] == [
        [
            {"token": "Busts", "lemma": "bust", "sense_key": "bust%1:06:00::"},
            {"token": "coats of arms", "lemma": "coat_of_arms", "sense_key": "coat_of_arms%1:06:00::"},
        ],
        [],
        [
            {"token": "Körner", "lemma": "korner", "sense_key": None},
            {"token": "Xyzzy", "lemma": "xyzzy", "sense_key": None},
        ],
    ]


def test_the_command_names_a_line_that_is_not_text():
    result = run_senses(b"horse\n\xff\xfe\n")
    assert result.returncode == 1
    assert b"Line 2 is not UTF-8" in result.stderr
