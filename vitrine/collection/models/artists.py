import hashlib
from collections.abc import Iterable
from typing import Any

from anyascii import anyascii
from django.db import models
from django.utils.text import slugify

from vitrine.collection.batches import batched


class Artist(models.Model):
    """A name that works' `artists` lists carry. Rows are never deleted, so a slug keeps its meaning."""

    name = models.TextField()
    # Names can be longer than an index entry, so they are unique by digest.
    digest = models.CharField(max_length=32, unique=True, editable=False)
    slug = models.SlugField(max_length=100, unique=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def keys_for(cls, names: Iterable[str]) -> dict[str, int]:
        """Each name's primary key. New names get a row."""
        keys: dict[str, int] = {}
        for batch in batched(dict.fromkeys(names)):
            digests = {name: hashlib.blake2b(name.encode(), digest_size=16).hexdigest() for name in batch}
            keys.update(cls.objects.filter(digest__in=digests.values()).values_list("name", "pk"))
            slugs = {name: slugify(anyascii(name))[:80] or "artist" for name in batch if name not in keys}
            taken = set(cls.objects.filter(slug__in=slugs.values()).values_list("slug", flat=True))
            new: list[Any] = []
            for name, slug in slugs.items():
                free = f"{slug}-{digests[name][:10]}" if slug in taken else slug
                new.append(cls(name=name, digest=digests[name], slug=free))
                taken.add(slug)
            keys.update((artist.name, artist.pk) for artist in cls.objects.bulk_create(new))
        return keys
