import re
from pathlib import Path

import pytest
from django.conf import settings as defaults
from hypothesis import given
from hypothesis import strategies as st

from tests.factories import picture_bytes
from vitrine.site import branding, makers, mosaics, wording


def test_contrast_is_the_ratio_that_wcag_defines():
    assert branding.contrast("#000000", "#ffffff") == pytest.approx(21)
    assert branding.contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.01)


@given(st.binary(min_size=3, max_size=3))
def test_any_accent_is_made_readable_in_both_themes_and_changed_only_if_it_must_be(rgb):
    accent = f"#{rgb.hex()}"
    for ground in (branding.LIGHT_GROUND, branding.DARK_GROUND):
        used = branding.readable(accent, ground)
        assert branding.contrast(used, ground) >= 4.5
        assert (used == accent) == (branding.contrast(accent, ground) >= 4.5)


def test_accents_are_fitted_to_the_stylesheets_own_grounds():
    stylesheet = Path(defaults.STATICFILES_DIRS[0], "vitrine.css").read_text()
    assert f"--mat: light-dark({branding.LIGHT_GROUND}, {branding.DARK_GROUND})" in stylesheet


@pytest.mark.django_db
def test_the_name_logo_and_accent_are_settings(client, settings, tmp_path):
    logo = tmp_path / "logo.png"
    logo.write_bytes(picture_bytes())
    assert client.get("/logo").status_code == client.get("/theme.css").status_code == 404
    settings.VITRINE_MUSEUM_NAME, settings.VITRINE_MUSEUM_LOGO = "Harbour Museum", str(logo)
    settings.VITRINE_MUSEUM_ACCENT = "#005f73"
    page = client.get("/").text
    assert 'src="/logo" alt="">Harbour Museum' in page
    assert client.get("/logo").getvalue() == picture_bytes()
    assert "light-dark(#005f73, #" in client.get(re.search(r'href="(/theme[^"]*)"', page)[1]).text


@pytest.mark.parametrize(
    ("ratios", "layout"),
    [
        ((2 / 3, 4 / 3, 4 / 3), mosaics.Layout(rows=False, strips=(1, 2))),
        ((8 / 3, 4 / 3, 4 / 3), mosaics.Layout(rows=True, strips=(1, 2))),
        ((), mosaics.Layout(rows=False, strips=())),
    ],
)
def test_a_mosaic_finds_the_layout_that_crops_nothing(ratios, layout):
    assert mosaics.best_layout(ratios, 4 / 3) == layout


@pytest.mark.parametrize(
    ("name", "word"),
    {
        "Vincent van Gogh": "gogh",
        "Blake, William": "blake",
        "Adolphe (Antoine Joseph) Sax": "sax",
        "Hans Holbein the Younger": "holbein",
        "Aaron Willard Jr.": "willard",
        "Brewster & Co.": "brewster",
        "Tiffany Studios": "tiffany",
        "Ōmori Sōkun 大森宗勲": "sokun",
        "Рублёв": "rublev",
    }.items(),
)
def test_an_artist_is_filed_under_the_word_that_people_look_for(name, word):
    assert makers.filed_as(name).split()[0] == word


@pytest.mark.parametrize(
    ("first", "last", "text"),
    [(-600, -550, "600 BCE–550 BCE"), (1887, 1887, "1887"), (None, 1500, "Until 1500"), (-30, None, "From 30 BCE")],
)
def test_years_are_written_as_people_write_them(first, last, text):
    assert wording.years(first, last) == text
