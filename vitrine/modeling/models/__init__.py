from vitrine.modeling.models.analysis import Analysis
from vitrine.modeling.models.groups import Group, LatePlacement, Move, Node
from vitrine.modeling.models.versions import Chunk, ModelVersion, Publication
from vitrine.modeling.models.words import SenseCorrection, WordRule

__all__ = [
    "Analysis",
    "Chunk",
    "Group",
    "LatePlacement",
    "ModelVersion",
    "Move",
    "Node",
    "Publication",
    "SenseCorrection",
    "WordRule",
]
