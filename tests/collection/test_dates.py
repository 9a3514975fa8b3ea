from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitrine.collection.dates import EARLIEST_YEAR, ImpossibleYear, years

RANGES = {
    "ca. 1887": (1887, 1887),
    "1909–27": (1909, 1927),
    "?c.1785": (1785, 1785),
    "1826-7, reprinted 1892": (1826, 1827),
    "modeled 1880, cast 1920": (1880, 1880),
    "printed 1920": (1920, 1920),
    "600–550 B.C.": (-600, -550),
    "100 BC - AD 200": (-100, 200),
    "10,000 BCE": (-10000, -10000),
    "-600": (-600, -600),
    "early 19th century": (1800, 1832),
    "mid-18th century": (1733, 1765),
    "early to mid 19th century": (1800, 1865),
    "second half of the seventeenth century": (1650, 1699),
    "first third of the 20th century": (1900, 1932),
    "2nd or 3rd quarter of the 6th century B.C.": (-575, -526),
    "late 5th or early 4th century B.C.": (-434, -368),
    "1st century B.C.–1st century A.D.": (-100, 99),
    "3rd millennium BCE": (-3000, -2001),
    "17. Jh.": (1600, 1699),
    "XVIIIe siècle": (1700, 1799),
    "1830s": (1830, 1839),
    "1920s–30s": (1920, 1939),
    "1700s": (1700, 1799),
    "[187-?]": (1870, 1879),
    "186[3?]": (1863, 1863),
    "1999-00": (1999, 2000),
    "1912-09": (1912, 1912),
    "1912-09-08": (1912, 1912),
    "10/30/1925": (1925, 1925),
    "May 3, 1808": (1808, 1808),
    "1821/c.1830": (1821, 1830),
    "Between ca. 1890 and ca. 1900": (1890, 1900),
    "70-80": (70, 80),
    "Dynasty 18, ca. 1479–1425 B.C.": (-1479, -1425),
    "dated A.H. 1020/A.D. 1611": (1611, 1611),
    "A.H. 1020": (1611, 1611),
    "18870512": (1887, 1887),
    "-0500-01-01": (-500, -500),
    "c. -500 - c. -400": (-500, -400),
    "C19th": (1800, 1899),
    "19thC": (1800, 1899),
    "2nd century A.D.": (100, 199),
    "Louis XIV, 1690": (1690, 1690),
    "c. 1200-c. 1150 BCE": (-1200, -1150),
    "1.H.19.Jh.": (1800, 1849),
    "um 1900": (1900, 1900),
    "1850 bis 1860": (1850, 1860),
    "1920er Jahre": (1920, 1929),
    "2. Hälfte des 18. Jahrhunderts": (1750, 1799),
    "Ende 19. Jh./Anfang 20. Jh.": (1866, 1932),
    "17./18. Jh.": (1600, 1799),
    "3. Jt. v. Chr.": (-3000, -2001),
    "12. März 1887": (1887, 1887),
    "eerste kwart 17de eeuw": (1600, 1624),
    "500 tot 450 voor Christus": (-500, -450),
    "4e quart 19e siècle": (1875, 1899),
    "1ère moitié du XVIIe siècle": (1600, 1649),
    "Ier siècle av. J.-C.": (-100, -1),
    "XVIIe-XVIIIe s.": (1600, 1799),
    "années 1920": (1920, 1929),
    "1er janvier 1900": (1900, 1900),
    "seconda metà del sec. XVI": (1550, 1599),
    "IV secolo a.C.": (-400, -301),
    "siglos XVI-XVII": (1500, 1699),
    "finales del s. XVIII": (1766, 1799),
    "100 a. C. - 50 d. C.": (-100, 50),
    "3.000 a.C.": (-3000, -3000),
    "1800-talet": (1800, 1899),
    "500 f.Kr.": (-500, -500),
    "2. poł. XIX w.": (1850, 1899),
    "конец XIX века": (1866, 1899),
    "V в. до н. э.": (-500, -401),
    "19世紀": (1800, 1899),
    "紀元前5世紀": (-500, -401),
    "1887年5月3日": (1887, 1887),
    "o. J.": None,
    "s.d.": None,
    "n.d.": None,
    "Modern": None,
    "": None,
}


@pytest.mark.parametrize(("wording", "expected"), RANGES.items())
def test_a_date_gets_the_years_that_it_names(wording, expected):
    assert years(wording) == expected


@pytest.mark.parametrize("wording", ["18877", "3019", "ca. 9999", "1950-1900", "0", "45th century"])
def test_an_impossible_year_is_refused(wording):
    with pytest.raises(ImpossibleYear):
        years(wording)


@given(st.integers(1000, 1980), st.integers(13, 40), st.sampled_from(["", "c. ", "ca.", "?"]), st.sampled_from("-–/"))
def test_a_range_reads_the_same_in_full_and_before_christ(first, length, prefix, dash):
    last = first + length
    assert years(f"{prefix}{first}{dash}{last}") == (first, last)
    assert years(f"{prefix}{last}{dash}{first} B.C.") == (-last, -first)


PIECES = [
    *"0123456789-–/?,.+ s",
    "18",
    "th",
    "century",
    "BC",
    "AD ",
    "AH ",
    "early",
    "mid",
    "third",
    "half",
    "1st ",
    "²",
]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_an_ordered_range_or_nothing(wording):
    with suppress(ImpossibleYear):
        span = years(wording)
        assert span is None or EARLIEST_YEAR <= span[0] <= span[1]
