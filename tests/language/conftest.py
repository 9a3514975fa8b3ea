from tests.wordnet import no_wordnet, wordnet

__all__ = ["no_wordnet", "wordnet"]
