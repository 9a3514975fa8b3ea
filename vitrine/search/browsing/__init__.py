"""The tree as people browse it: one version's nodes under the visibility rule and curators' decisions."""

from functools import lru_cache
from typing import TYPE_CHECKING

from vitrine.collection import changes
from vitrine.modeling import versions
from vitrine.modeling.models import ModelVersion

if TYPE_CHECKING:
    from vitrine.search.browsing.atlas import Atlas
    from vitrine.search.browsing.ledger import Ledger


def current(version: ModelVersion | None = None, *, staff: bool = False) -> "Atlas | None":
    """The live tree, or one to preview; None before the first is published. Staff also see hidden groups.

    It costs two small queries, and is built again only after something has changed.
    """
    live, curation = versions.state()
    identity = versions.identity(version) if version else live
    return _atlas(identity, curation, changes.current(), staff) if identity else None


@lru_cache(maxsize=3)
def _atlas(identity: versions.Identity, curation: int, revision: int, staff: bool) -> "Atlas":
    from vitrine.search.browsing.atlas import Atlas

    return Atlas(versions.model_of(identity), _ledger(identity).standing(), staff=staff)


@lru_cache(maxsize=2)
def _ledger(identity: versions.Identity) -> "Ledger":
    from vitrine.search.browsing.ledger import Ledger

    return Ledger(versions.model_of(identity).version.revision)
