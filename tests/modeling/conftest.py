from tests.wordnet import wordnet

__all__ = ["wordnet"]
