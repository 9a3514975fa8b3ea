"""Search's scheduled clearing up."""

from vitrine.jobs import work
from vitrine.search import misses, uploads

work.periodic(600)(uploads.delete_expired)
work.periodic(600)(misses.prune)
