"""A trained collection: inference, pictures, what is withdrawn, describing, illustrating and the commands."""

import io
import json
from datetime import timedelta
from itertools import pairwise

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from tests.factories import make_work, picture_bytes, themed
from tests.search.asking import change, found, query, results, themes, work
from tests.search.conftest import PURPLE
from tests.training import catch_up
from vitrine.collection import editing
from vitrine.collection.models import TagDecision, Work
from vitrine.modeling.models import WordRule
from vitrine.search import (
    audits,
    browsing,
    describing,
    illustrating,
    searching,
    similarity,
    suggesting,
    tagging,
    uploads,
    warming,
)
from vitrine.search.models import Upload
from vitrine.search.query import METHODS, QueryError

pytestmark = pytest.mark.usefixtures("trained")


def hits(address):
    return {hit.work.identifier: hit for hit in results(address).hits}


def described(picture):
    description = describing.describe(uploads.decode(picture))
    by_region = [guess for region in description.regions for guess in region.words]
    return " ".join(guess.text.lower() for guess in (*description.tags, *description.words, *by_region))


def printed(*arguments):
    stream = io.StringIO()
    call_command(*map(str, arguments), stdout=stream, stderr=io.StringIO())
    return stream.getvalue()


class TestWords:
    def test_catalogued_works_come_first_and_inferred_ones_say_so(self):
        answer = results("q=sea")
        assert {hit.work.identifier for hit in answer.hits[10:12]} == {"ship-41", "ship-45"}
        assert themes(hit.work.identifier for hit in answer.hits) == {"ship"}
        for hit in answer.hits:
            assert hit.reasons
            assert any(not reason.inferred for reason in hit.reasons) == ("Sea" in hit.work.tags)
        assert answer.hits[0].reasons[0].sentence == "“sea” is in the subjects"
        assert [hit.sure for hit in answer.hits] == [place < answer.sure_total for place in range(answer.total)]
        assert answer.sure_total >= 10

    def test_the_score_is_the_sum_of_the_items_each_times_its_weight(self):
        word, colour, both = (
            hits(each)["ship-1"].score for each in ("q=sea", "colour=285abe", "q=sea^2&colour=285abe")
        )
        assert both == pytest.approx(2 * word + colour, abs=1e-3)

    def test_a_negation_alone_lists_the_rest(self):
        assert themes(found("q=-horse+-vase+-quagga+-helmet")) >= {"ship"}
        assert not {"horse-0", "vase-2", "quagga-0"} & set(found("q=-horse+-vase+-quagga"))

    def test_pages_reach_every_result_once_in_the_order_of_the_export(self):
        pages = [results("q=old", page=number, per_page=5) for number in range(1, 6)]
        assert [hit.work.pk for page in pages for hit in page.hits] == searching.matching_ids(query("q=old"))
        assert (pages[-1].hits, pages[0].total > 10) == ([], True)

    @pytest.mark.parametrize("method", METHODS[1:])
    def test_the_papers_rankings_can_be_chosen(self, method):
        answer = results(f"q=ship&method={method}")
        assert themes(hit.work.identifier for hit in answer.hits[:8]) == {"ship"}
        assert (answer.sure_total, {reason.kind for reason in answer.hits[0].reasons}) == (0, {"group"})
        assert themes(found(f"picture=work:vase-2&method={method}")[:8]) == {"vase"}
        assert found(f"q=xqzvk&method={method}") == []

    def test_a_search_stays_within_a_group_and_can_be_split_by_group(self):
        atlas = browsing.current()
        ships = atlas.place_of(work("ship-1").pk)
        assert set(searching.matching_ids(query(f"q=old&group={ships.id}"))) == set(ships.members()) & set(
            searching.matching_ids(query("q=old"))
        )
        sections = searching.by_group(query("q=old"), 2)
        assert sum(section.total for section in sections) == results("q=old").total
        for section in sections:
            assert section.hits == results(f"q=old&group={section.group}", per_page=2).hits

    def test_a_group_that_never_was_is_explained_and_can_be_dropped(self):
        answer = results("q=ship&group=999999")
        assert (answer.notices, answer.relaxations[0].query) == (["There is no such group."], query("q=ship"))

    def test_the_number_of_sql_queries_does_not_grow_with_the_page(self, django_assert_num_queries):
        warming.warm()
        for size in (1, 50):
            with django_assert_num_queries(3):
                assert results("medium=Steel&medium=Terracotta", per_page=size).hits[0].work.cover.width


class TestPictures:
    @pytest.mark.parametrize(
        ("address", "theme"),
        [
            ("region=0@work:ship-1", "ship"),
            ("box=0.1,0.1,0.9,0.9@work:vase-2", "vase"),
            ("picture=work:helmet-3", "helmet"),
            ("colour=468c3c@0.5,0.05,0.2", "horse"),
            ("colour=e1dccd@0.5,0.05,&colour=c8281e@0.5,0.5,0.2", "vase"),
            ("q=old&colour=285abe", "ship"),
        ],
    )
    def test_each_kind_of_item_finds_its_theme_and_says_that_it_is_inferred(self, address, theme):
        best = results(address).hits[:3]
        assert themes(hit.work.identifier for hit in best) == {theme}
        assert all(hit.reasons[-1].inferred for hit in best)

    def test_a_region_marks_its_match_and_can_be_negated(self):
        assert hits("region=1@work:ship-1")["ship-1"].match.region == 1
        assert themes(found("q=old&colour=-285abe")) == {"horse", "vase", "helmet"}

    def test_an_upload_is_searched_with_until_it_expires(self):
        upload = uploads.store(themed(401)[1])
        for item in ("picture=", "region=0@", "box=0,0,0.9,0.9@"):
            assert themes(found(f"{item}upload:{upload.token}")[:3]) == {"ship"}
        Upload.objects.update(created_at=timezone.now() - uploads.LIFETIME - timedelta(seconds=1))
        answer = results(f"q=vase&picture=upload:{upload.token}")
        assert ("expired" in answer.notices[0], answer.hits) == (True, results("q=vase").hits)

    @pytest.mark.parametrize("method", METHODS)
    @pytest.mark.parametrize("item", ["region=99@work:ship-1", "picture=work:nobody", "box=0,0,1,1@upload:gone"])
    def test_an_item_that_is_gone_gives_a_notice_and_not_everything(self, item, method):
        answer = results(f"{item}&method={method}")
        assert (answer.total, len(answer.notices)) == (0, 1)

    def test_a_box_of_one_pixel_is_no_error(self):
        assert results("box=0.9998,0.9998,0.9999,1@work:vase-2").notices == []

    @pytest.mark.parametrize("by", ["look", "subject", "both"])
    def test_similar_works_are_of_the_same_theme_and_leave_the_work_out(self, by):
        alike = [hit.work.identifier for hit in similarity.similar(work("vase-2"), by, 6)]
        assert (len(alike), themes(alike), "vase-2" in alike) == (6, {"vase"}, False)


class TestChanges:
    def test_a_new_work_is_found_at_once_by_its_words_and_soon_by_its_picture(self):
        make_work(themed(201)[1], identifier="new", title="Nocturne", medium="Steel")
        assert found("q=nocturne") == ["new"]
        assert ("Steel", 13, False) in results("").facets[2].values
        assert themes(found("region=0@work:new")[:3]) == {"ship"}
        catch_up()
        assert "new" in found("picture=work:ship-1")
        assert "Ships" in [each.tag for each in tagging.for_work(work("new"))]

    def test_an_edit_replaces_the_old_words(self):
        change("quagga-0", title="Okapi")
        assert (found('q="okapi"'), found('q="zanzibar"')) == (["quagga-0"], ["quagga-1", "quagga-2"])

    @pytest.mark.parametrize("withdraw", [lambda works: works.update(published=False), lambda works: works.delete()])
    def test_withdrawn_works_leave_no_trace(self, withdraw):
        def traces():
            answers = [results(f"q={text}") for text in ("", "quagga", "zanzibat", "varga", "quagga&method=tree")]
            answers += [results(f"picture=upload:{upload.token}"), results("colour=821ea0")]
            return {
                "hits": [hit.work.identifier for answer in answers for hit in answer.hits],
                "counts": [answer.facets for answer in answers],
                "spelling": [answer.spelling for answer in answers],
                "suggestions": [suggesting.suggest(text) for text in ("quag", "zanz", "otto", "swa")],
                "description": described(picture_bytes(**PURPLE, seed=9)),
                "illustration": illustrating.illustrate("A quagga stood by the vase.", 4)[0].words,
            }

        def telling(traces):
            return {name for name, said in traces.items() if "quagga" in str(said).lower() or "zanzibar" in str(said)}

        upload = uploads.store(picture_bytes(**PURPLE, seed=9))
        before = traces()
        assert (telling(before), "Swahili" in str(before["counts"])) == (before.keys() - {"counts"}, True)
        withdraw(Work.objects.filter(identifier__startswith="quagga"))
        after = traces()
        assert (telling(after), "Swahili" in str(after)) == (set(), False)
        assert (results("").total, results("q=quagga").total) == (48, 0)
        assert results("picture=work:quagga-0").notices == results("picture=work:nobody").notices

    def test_a_withheld_image_is_neither_found_nor_searched_with(self):
        assert "quagga-0" in found("colour=821ea0")
        change("quagga-0", image_withheld=True)
        assert "quagga-0" not in found("colour=821ea0") + found("picture=work:quagga-1")
        assert "quagga-0" not in [hit.work.identifier for hit in similarity.similar(work("quagga-1"), "look", 5)]
        assert (found("region=0@work:quagga-0"), describing.region_words(work("quagga-0"))) == ([], [])
        assert hits("q=quagga")["quagga-0"].match is None

    @pytest.mark.parametrize("method", METHODS)
    def test_a_rejected_tag_stops_matching(self, method):
        change("ship-1", tags=["Ships"])
        assert "ship-1" in found(f"q=sea&method={method}")
        TagDecision.objects.create(work=work("ship-1"), tag="Sea", accepted=False)
        assert "ship-1" not in found(f"q=sea&method={method}")

    def test_a_rejected_tag_is_not_suggested_again(self):
        TagDecision.objects.create(work=work("ship-41"), tag="Sea", accepted=False)
        assert [each.work.identifier for each in tagging.for_tag("Sea", 9)] == ["ship-45"]

    def test_a_never_inferred_word_finds_only_what_cataloguers_wrote(self):
        assert "sea" in described(themed(401)[1]).split()
        change("ship-1", tags=["Ships"])
        WordRule.objects.create(word="sea", kind="never_inferred")
        for method in METHODS:
            assert not {"ship-1", "ship-41", "ship-45"} & set(found(f"q=sea&method={method}"))
        assert len(found("q=sea")) == 9
        assert "sea" not in described(themed(401)[1]).split()
        assert "Sea" not in dict(tagging.waiting_tags())

    def test_nothing_is_inferred_of_a_work_marked_no_machine_description(self):
        assert any(region.words for region in describing.region_words(work("ship-41")))
        change("ship-41", no_machine_description=True)
        change("ship-1", tags=["Ships"], no_machine_description=True)
        for method in METHODS:
            assert not {"ship-1", "ship-41"} & set(found(f"q=sea&method={method}"))
        assert "ship-41" in found("q=untitled")
        regions = describing.region_words(work("ship-41"))
        assert (bool(regions), any(region.words for region in regions)) == (True, False)
        assert tagging.for_work(work("ship-41")) == []


class TestCuratorsLists:
    def test_suggested_tags_come_likeliest_first_with_their_region_and_outlive_an_edit(self):
        before = tagging.for_work(work("ship-41"))
        assert {each.tag for each in before[:2]} == {"Ships", "Sea"}
        assert all(one.confidence >= other.confidence for one, other in pairwise(before))
        assert before[0].match.region in [region.number for region in describing.regions(work("ship-41"))]
        TagDecision.objects.create(work=work("ship-41"), tag=before[0].tag, accepted=True)
        assert tagging.for_work(work("ship-41")) == before[1:]
        assert (work("ship-41"), before[1].confidence) in list(tagging.waiting_works())

    def test_a_wrong_photograph_is_a_misfit_and_a_duplicate_until_it_is_replaced(self):
        assert audits.misfits(5) == []
        editing.add_image(work("vase-2"), themed(401)[1], replacing=work("vase-2").cover_id)
        catch_up()
        assert [misfit.work.identifier for misfit in audits.misfits(5)] == ["vase-2"]
        assert work("vase-2") not in [each for pair in audits.near_duplicates(999) for each in pair[:2]]


class TestIllustrating:
    def test_each_paragraph_gets_other_works_whatever_else_it_mentions(self):
        passage = (
            "The horses ran past my accountant.\n\nA ship and a vase,\nlost in a dispute.\n\nHm.\n\nOne more horse."
        )
        first, second, third, fourth = illustrating.illustrate(passage, 3)
        names = [[hit.work.identifier for hit in each.hits] for each in (first, second, third, fourth)]
        assert list(map(themes, names)) == [{"horse"}, {"ship", "vase"}, set(), {"horse"}]
        assert (second.words, len({*names[0], *names[3]})) == (["ship", "vase"], 6)

    def test_a_passage_past_the_limit_is_refused_and_many_paragraphs_are_joined(self):
        with pytest.raises(QueryError, match="at most 10000 characters"):
            illustrating.illustrate("a" * 10_001, 3)
        joined = illustrating.paragraphs("\n\n".join(map(str, range(100))))
        assert (len(joined), " ".join(joined).split()) == (25, list(map(str, range(100))))


class TestCommands:
    def test_search_prints_what_the_site_finds(self):
        listed = json.loads(printed("search", "old ship", "--limit", 3, "--json"))["results"]
        assert [(each["id"], each["title"], each["score"]) for each in listed] == [
            (hit.work.identifier, hit.work.title, hit.score) for hit in results("q=old+ship").hits[:3]
        ]
        assert printed("search", "zanzibar", "--limit", 1).split("\t")[1:] == [
            "sure",
            "quagga-0",
            "Quagga of Zanzibar\n",
        ]

    def test_a_run_ranks_every_work_for_literal_text_and_pictures(self, tmp_path):
        (tmp_path / "a.png").write_bytes(themed(402)[1])
        (tmp_path / "queries.tsv").write_text('one\t-"helmet\t\ntwo\t\ta.png\n\nthree\txqzvk\n')
        lines = [
            line.split() for line in printed("search", "--queries", tmp_path / "queries.tsv", "--trec").splitlines()
        ]
        one, two, three = ([line for line in lines if line[0] == name] for name in ("one", "two", "three"))
        assert (themes(line[2] for line in one[:12]), themes(line[2] for line in two[:12])) == ({"helmet"}, {"vase"})
        for run in (one, two, three):
            assert ([int(line[3]) for line in run], len({line[2] for line in run})) == (list(range(1, 52)), 51)
            assert all(float(line[4]) >= float(next_line[4]) for line, next_line in pairwise(run))

    @pytest.mark.parametrize(("line", "cause"), [("no tab", "line 1: Expected"), ("a\tb\tgone.png", "no picture at")])
    def test_a_bad_file_of_queries_is_refused_with_its_cause(self, tmp_path, line, cause):
        (tmp_path / "queries.tsv").write_text(line)
        with pytest.raises(CommandError, match=cause):
            printed("search", "--queries", tmp_path / "queries.tsv", "--trec")

    def test_annotate_prints_a_line_for_each_picture_and_names_those_it_cannot_read(self, tmp_path):
        (tmp_path / "a.png").write_bytes(themed(401)[1])
        (tmp_path / "b.png").write_text("text")
        out, errors = io.StringIO(), io.StringIO()
        with pytest.raises(CommandError, match="1 of 2"):
            call_command("annotate", tmp_path / "b.png", tmp_path / "a.png", "--json", stdout=out, stderr=errors)
        line = json.loads(out.getvalue())
        assert (line["image"], {tag["tag"] for tag in line["tags"][:2]}) == (str(tmp_path / "a.png"), {"Ships", "Sea"})
        assert (len(line["tags"]), len(line["words"]) >= 10, "b.png" in errors.getvalue()) == (9, True, True)
        assert all(one["p"] >= other["p"] for name in ("tags", "words") for one, other in pairwise(line[name]))
