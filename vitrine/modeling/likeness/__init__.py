"""The picture side of search: how likely each work is to emit a region, a picture or a colour."""

from vitrine.modeling.likeness.evidence import Evidence, Match
from vitrine.modeling.likeness.model import Likeness

__all__ = ["Evidence", "Likeness", "Match"]
