"""Noun senses against WordNet's first sense, on Senseval and on a model-labelled sample of museum text.

    python -m benchmarks.senses [../shared/data]

Each chooser starts from raw text, so its errors of tagging count. Senseval is also scored as it is usually
published, with the right lemmas and parts of speech handed over.

The sample, museum_senses.tsv, gives each noun by its place in a record of that folder. It has three parts. The museum
prior was written with sight of "tuning", and perhaps of "check". "Fresh" was drawn and labelled after the prior and
the weights were fixed, without sight of any chooser's answers: keep it so, and never tune on it.
"""

import csv
import json
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from vitrine.modeling.language import priors, senses, terms
from vitrine.modeling.language.installation import HOW_TO_ADD, installed
from vitrine.modeling.language.tagging import Capital, Word
from vitrine.modeling.language.wordnet import NOUN, Sense, WordNet


class Question(NamedTuple):
    """`record` is a work's text by field, or a lone sentence under "line". `answers` are synset offsets."""

    record: tuple[tuple[str, str], ...]
    field: str
    token: str
    occurrence: int
    answers: frozenset[int]


def gold_keys(folder: Path, name: str) -> dict[str, list[str]]:
    lines = (folder / f"{name}.gold.key.txt").read_text().splitlines()
    return {instance: keys for instance, *keys in map(str.split, lines)}


def synsets(keys: list[str], wordnet: WordNet) -> frozenset[int]:
    return frozenset(sense.offset for key in keys for sense in wordnet.entries(key))


def senseval(folder: Path, name: str, wordnet: WordNet) -> Iterator[Question]:
    keys = gold_keys(folder, name)
    for sentence in ElementTree.parse(folder / f"{name}.data.xml").iter("sentence"):
        tokens = [element.text or "" for element in sentence]
        for place, element in enumerate(sentence):
            if element.tag == "instance" and element.get("pos") == "NOUN":
                answers = synsets(keys[element.attrib["id"]], wordnet)
                occurrence = tokens[:place].count(tokens[place])
                record = (("line", " ".join(tokens)),)
                yield Question(record, "line", tokens[place], occurrence, answers)


def museum_records(data: Path) -> dict[str, tuple[tuple[str, str], ...]]:
    with (data / "museum/benchmark/catalogue.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    cleveland = json.loads((data / "exports/cleveland_api.json").read_text(encoding="utf-8"))["data"]
    rows += ({**work, "id": f"cleveland-{work['id']}", "tags": ""} for work in cleveland)
    with (data / "exports/tate_artwork_data_2013.csv").open(encoding="utf-8-sig") as file:
        rows += ({"id": f"tate-{work['id']}", "title": work["title"], "tags": ""} for work in csv.DictReader(file))
    return {
        row["id"]: tuple(
            (field, value)
            for field in terms.WORDNET_FIELDS
            for value in (row[field].split("|") if field == "tags" else [row.get(field)])
            if value
        )
        for row in rows
    }


def field_text(record: tuple[tuple[str, str], ...], field: str) -> str:
    return "|".join(value for name, value in record if name == field)


def museum_sample(data: Path, part: str, wordnet: WordNet, source: str = "") -> Iterator[Question]:
    records = museum_records(data)
    with Path(__file__).with_name("museum_senses.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["part"] == part and row["work"].startswith(source):
                record, field = records[row["work"]], row["field"]
                token = field_text(record, field)[int(row["start"]) : int(row["end"])]
                yield Question(record, field, token, 0, synsets(row["senses"].split(), wordnet))


def choosers(wordnet: WordNet) -> dict[str, Callable[[list[Word], str | None], list[Sense | None]]]:
    """Each takes a text's words and, for a lone sentence, the sentence itself."""

    def first_sense(words: list[Word], line: str | None) -> list[Sense | None]:
        def first(word: Word) -> Sense:
            by_lemma = (wordnet.senses(lemma, NOUN) for lemma in wordnet.lemmas(word.form, NOUN))
            return max(by_lemma, key=lambda found: sum(sense.uses for sense in found))[0]

        return [first(word) if word.pos == NOUN else None for word in words]

    def bare_rule(words: list[Word], line: str | None) -> list[Sense | None]:
        chosen = iter(senses.choose_by_bare_rule([word for word in words if word.pos == NOUN], wordnet))
        return [next(chosen) if word.pos == NOUN else None for word in words]

    def vitrine(words: list[Word], line: str | None) -> list[Sense | None]:
        return [sense for _, sense in terms.read(line)] if line else senses.choose(words, wordnet)

    return {"first sense": first_sense, "the paper's rule": bare_rule, "Vitrine": vitrine}


def outcomes(questions: list[Question], choose: Callable, wordnet: WordNet) -> list[bool | None]:
    """Right, wrong, or None where the token was not taken for a noun."""

    @cache
    def reading(record: tuple[tuple[str, str], ...]) -> list[tuple[str, Word, Sense | None]]:
        tagged = [(field, word) for field, value in record for word in terms.tag_field(field, value)]
        chosen = choose([word for _, word in tagged], dict(record).get("line"))
        return [(field, word, sense) for (field, word), sense in zip(tagged, chosen, strict=True)]

    results = []
    for question in questions:
        found = [
            sense if word.pos == NOUN else None
            for field, word, sense in reading(question.record)
            if (field, word.token) == (question.field, question.token)
        ]
        sense = found[min(question.occurrence, len(found) - 1)] if found else None
        results.append(sense.offset in question.answers if sense else None)
    return results


def f1(results: list[bool | None]) -> float:
    return 2 * results.count(True) / (2 * len(results) - results.count(None))


def given_lemmas(folder: Path, name: str, wordnet: WordNet) -> dict[str, float]:
    keys, first, ours = gold_keys(folder, name), [], []
    for sentence in ElementTree.parse(folder / f"{name}.data.xml").iter("sentence"):
        nouns = [each for each in sentence if each.get("pos") == "NOUN" and wordnet.senses(each.attrib["lemma"], NOUN)]
        words = [
            Word(
                noun.text or "",
                noun.attrib["lemma"],
                NOUN,
                Capital.NONE if (noun.text or "").islower() else Capital.IDLE,
            )
            for noun in nouns
        ]
        chosen = senses.choose(words, wordnet, museum=priors.is_about_art(words, wordnet))
        for noun, word, sense in zip(nouns, words, chosen, strict=True):
            if sense and noun.tag == "instance":
                first.append(wordnet.senses(word.form, NOUN)[0].key in keys[noun.attrib["id"]])
                ours.append(sense.key in keys[noun.attrib["id"]])
    return {"first sense": sum(first) / len(first), "Vitrine": sum(ours) / len(ours)}


def report(name: str, scores: dict[str, float]) -> None:
    print(f"{name}:", ", ".join(f"{who} {score:.3f}" for who, score in scores.items()))


def main(data: Path) -> None:
    wordnet = installed() or sys.exit(HOW_TO_ADD)
    sets = {
        "Senseval-2 (tuning)": list(senseval(data / "senses", "senseval2", wordnet)),
        "Senseval-3": list(senseval(data / "senses", "senseval3", wordnet)),
        **{f"Museum ({part})": list(museum_sample(data, part, wordnet)) for part in ("tuning", "check", "fresh")},
    }
    sets["Museum (fresh, Tate alone)"] = list(museum_sample(data, "fresh", wordnet, "tate-"))
    for name, questions in sets.items():
        scores = {who: f1(outcomes(questions, choose, wordnet)) for who, choose in choosers(wordnet).items()}
        report(f"{name}, {len(questions)} nouns", scores)
    for name in ("senseval2", "senseval3"):
        report(f"{name}, lemmas given", given_lemmas(data / "senses", name, wordnet))


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "../shared/data"))
