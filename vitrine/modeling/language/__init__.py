"""Words: search tokens, parts of speech, WordNet senses and hypernyms."""

from vitrine.modeling.language.installation import fetch_wordnet, wordnet_status
from vitrine.modeling.language.spelling import STOP_WORDS, fold, stem, tokens, words
from vitrine.modeling.language.terms import analyse, query_terms, read, senses_of, version
from vitrine.modeling.language.widening import names_of, related

__all__ = [
    "STOP_WORDS",
    "analyse",
    "fetch_wordnet",
    "fold",
    "names_of",
    "query_terms",
    "read",
    "related",
    "senses_of",
    "stem",
    "tokens",
    "version",
    "wordnet_status",
    "words",
]
