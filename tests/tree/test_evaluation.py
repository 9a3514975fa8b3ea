import io
import json

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.template.loader import render_to_string
from scipy import sparse

from tests.factories import make_collection
from tests.training import train
from tests.tree.museum import SUBJECTS, museum
from vitrine.modeling.corpus import Document
from vitrine.modeling.evaluation import TooFewWorks, evaluate, groups, plots
from vitrine.modeling.models import ModelVersion
from vitrine.modeling.tree import TreeOptions
from vitrine.modeling.tree.scores import annotation_scores


@pytest.fixture(scope="module")
def findings():
    return evaluate(museum(500), TreeOptions(), department="Helmet")


def report(findings):
    return render_to_string("evaluation/report.html", findings | {"plots": plots.of(findings)})


def test_the_three_scores_on_a_case_worked_by_hand():
    predicted, prior = np.array([[0.5, 0.3, 0.2, 0.0]] * 2), np.array([0.25, 0.1, 0.4, 0.25])
    scores = annotation_scores(predicted, sparse.csr_array([[1, 1, 0, 0], [0, 0, 0, 0]]), prior)
    assert scores["rank"] == pytest.approx([(1 + 14 / 15) / 2])
    assert scores["uniform"] == pytest.approx([(2 + 1.2) / 2])
    assert scores["prior"] == pytest.approx([(2 + 3) / 2])


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_likeness_is_the_mean_cosine_with_the_others_of_a_group(kind):
    rows = kind([[2.0, 0], [1, 0], [0, 1], [0, 0], [3, 4], [3, 4], [1, 1]])
    assert groups.likeness(rows, np.array([0, 0, 0, 0, 1, 1, 2])) == pytest.approx((0.5 + 0.5 + 0 + 1 + 1) / 5)


def test_pictures_predict_the_subjects_and_not_the_tag_given_by_luck(findings):
    assert {word["word"] for word in findings["words"] if word["predictable"]} == set(SUBJECTS)
    assert findings["annotation"]["subjects"]["prior"][0] > 2.5
    assert 0.5 < findings["information"]["held_out"] < np.log2(7 * 4)


def test_groups_beat_random_ones_and_seeds_agree(findings):
    leaves = findings["coherence"][-1]
    assert all(leaves[by]["groups"] > leaves[by]["random"] + 0.3 for by in ("subjects", "looks"))
    assert findings["stability"][0]["agreement"] > 0.9
    assert [row["features"] for row in findings["features"]] == [
        "words",
        "regions",
        "both",
        "both, without the encoder",
    ]


def test_a_department_that_was_left_out_still_gets_its_subjects(findings):
    assert findings["department"]["name"] == "helmet"
    assert findings["department"]["unseen"]["prior"][0] > 1.5


def test_a_word_stays_text_in_the_report(findings):
    page = report(findings | {"words": [findings["words"][0] | {"word": "<script>"}], "uninformative": ["<b>"]})
    assert "&lt;script&gt;" in page
    assert "<script>" not in page and "<b>" not in page


@pytest.mark.filterwarnings("error")
def test_a_collection_of_blank_works_gets_a_report_that_says_what_is_missing():
    blank = evaluate([Document(number) for number in range(40)], TreeOptions())
    json.dumps(blank, allow_nan=False)
    assert "too few works with a picture" in report(blank)


def test_too_few_works_and_an_unknown_department_are_refused():
    with pytest.raises(TooFewWorks, match="at least 30 works"):
        evaluate(museum(5), TreeOptions())
    with pytest.raises(TooFewWorks, match="'Maps'"):
        evaluate(museum(40), TreeOptions(), "Maps")


@pytest.mark.django_db
def test_the_command_writes_a_report_and_leaves_the_live_model_alone(tmp_path):
    with pytest.raises(CommandError, match="vitrine train"):
        call_command("evaluate")
    make_collection(36)
    train()
    with pytest.raises(CommandError, match="a folder that exists"):
        call_command("evaluate", out=tmp_path / "absent" / "report.html")
    call_command("evaluate", "--json", out=tmp_path / "report.html", stdout=(printed := io.StringIO()))
    assert json.loads(printed.getvalue())["works"] == {"collection": 36, "training": 29, "tested": 7}
    assert "<circle" in (tmp_path / "report.html").read_text("utf-8")
    assert ModelVersion.objects.count() == 1
