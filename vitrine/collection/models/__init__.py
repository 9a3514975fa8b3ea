from vitrine.collection.models.artists import Artist
from vitrine.collection.models.details import TagDecision, WorkImage
from vitrine.collection.models.images import Image, ImageOrigin, Rendition
from vitrine.collection.models.imports import (
    AllowedHost,
    CatalogueUpload,
    ImportChange,
    ImportProblem,
    ImportRun,
    SavedMapping,
)
from vitrine.collection.models.revisions import Removal, Revision
from vitrine.collection.models.works import PublicColumn, Work, WorkQuerySet

__all__ = [
    "AllowedHost",
    "Artist",
    "CatalogueUpload",
    "Image",
    "ImageOrigin",
    "ImportChange",
    "ImportProblem",
    "ImportRun",
    "PublicColumn",
    "Removal",
    "Rendition",
    "Revision",
    "SavedMapping",
    "TagDecision",
    "Work",
    "WorkImage",
    "WorkQuerySet",
]
