"""One spelling for what people write in many ways: case, accents, apostrophes, plurals, scripts without spaces."""

import threading
import unicodedata
from functools import lru_cache

import regex
import Stemmer
from anyascii import anyascii

from vitrine.modeling.language.function_words import ENGLISH, word_set

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘‛ʼʻʾʿ`´′", "'"))
# Marks that typists leave out. Those of kana and the Indic scripts make a different letter, and stay.
_OPTIONAL_MARKS = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Arabic}])\p{M}+|[\p{Cf}\p{Variation_Selector}]"
)
_LATIN_BEYOND_ASCII = regex.compile(r"[\p{Latin}--\p{ASCII}]", regex.V1)
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]"
_WORD = regex.compile(rf"([{_UNSPACED}]+)|{_LETTER}+(?:'{_LETTER}+)*", regex.V1)
# The English possessive, and the French and Italian elisions: "l'amour", "Sant'Anna".
_CLITIC = regex.compile(r"'s$|^(?:[cdjlmnst]|qu|un|all|dall|dell|nell|sull|sant)'(?=..)")


def _pairs(table: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in table.split())


IRREGULAR_PLURALS = _pairs(
    """children:child feet:foot teeth:tooth geese:goose mice:mouse oxen:ox calves:calf elves:elf halves:half
    hooves:hoof knives:knife leaves:leaf lives:life loaves:loaf scarves:scarf sheaves:sheaf shelves:shelf
    thieves:thief wharves:wharf wives:wife wolves:wolf dwarves:dwarf putti:putto cacti:cactus fungi:fungus
    sarcophagi:sarcophagus papyri:papyrus amphorae:amphora stelae:stele stelai:stele fibulae:fibula kouroi:kouros
    korai:kore codices:codex cherubim:cherub seraphim:seraph tableaux:tableau chateaux:chateau heroes:hero
    frescoes:fresco volcanoes:volcano potatoes:potato tomatoes:tomato buffaloes:buffalo negroes:negro buses:bus
    irises:iris lotuses:lotus canvases:canvas circuses:circus octopuses:octopus atlases:atlas lenses:lens
    niches:niche magpies:magpie movies:movie prairies:prairie ties:tie pies:pie dies:die axes:axe"""
)
_ONLY_LOOK_PLURAL = word_set(
    """series species canvas atlas lens news christmas pancreas chaos cosmos rhinoceros eros mars kouros lekythos
    amen omen abdomen specimen yemen carmen hymen ramen stamen bitumen regimen bremen"""
)
_BRITISH = _pairs(
    """armour:armor armoured:armored colour:color coloured:colored watercolour:watercolor harbour:harbor
    parlour:parlor labour:labor labourer:laborer honour:honor arbour:arbor saviour:savior grey:gray
    jewellery:jewelry theatre:theater amphitheatre:amphitheater centre:center sabre:saber sceptre:scepter
    mitre:miter plough:plow ploughing:plowing moustache:mustache mould:mold traveller:traveler
    aluminium:aluminum mediaeval:medieval"""
)
_stemmers = threading.local()  # A Snowball stemmer must not be shared between threads.


def fold(text: str) -> str:
    """Lower case without accents, and one kind of apostrophe: "Wrocław" and "WROCLAW" fold alike."""
    if text.isascii():
        return text.lower().replace("`", "'")
    decomposed = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
    bare = unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", decomposed))
    return _LATIN_BEYOND_ASCII.sub(lambda letter: anyascii(letter[0]).lower(), bare)


def words(text: str) -> list[str]:
    """The folded words of a text, in order.

    A script without spaces gives each character, with each pair between its two, so that any stretch of a text
    gives a stretch of its words and a phrase can be matched the same way in every language.
    """
    found = []
    for match in _WORD.finditer(fold(text)):
        if run := match[1]:
            found.append(run[0])
            for end in range(1, len(run)):
                found += (run[end - 1 : end + 1], run[end])
        else:
            word = match[0]
            found.append(_CLITIC.sub("", word).replace("'", "") if "'" in word else word)
    return found


def singular(word: str) -> str:
    """A folded word without its English plural ending, by rule alone."""
    if word in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[word]
    if word in _ONLY_LOOK_PLURAL:
        return word
    if word.endswith("men"):
        return word[:-3] + "man"
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")) or not word.isalpha():
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]


@lru_cache(maxsize=100_000)
def base_form(word: str) -> str:
    """A folded word in the singular and in American spelling: its key where it has no sense."""
    word = singular(word)
    return _BRITISH.get(word, word)


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The search token of a folded word."""
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 0)
    return _stemmers.english.stemWord(base_form(word))


def tokens(text: str) -> list[str]:
    """What is indexed and looked up: one token for each of `words(text)`."""
    return [stem(word) for word in words(text)]


# As tokens. Those that are also a noun's token stay searchable: "does" would take the doe with it.
STOP_WORDS = frozenset(map(stem, ENGLISH - {"does", "even", "may", "might", "will", "us"}))
