import time

from django.db import models
from django.db.models.functions import Greatest


class Revision(models.Model):
    """One row, whose number rises with every write to the collection."""

    number = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Revision {self.number}"

    @classmethod
    def advance(cls) -> int:
        """The next number. Call it first in a transaction: the row stays locked, so numbers follow commit order."""
        row = cls.objects.filter(pk=1)
        # By the clock, so that a number isn't used again after a rollback or a restore: caches go by it.
        later = Greatest(models.F("number") + 1, time.time_ns() // 1000, output_field=models.BigIntegerField())
        if not row.update(number=later):
            Revision.objects.bulk_create([Revision(pk=1)], ignore_conflicts=True)
            row.update(number=later)
        return row.values_list("number", flat=True).get()

    @classmethod
    def lock(cls) -> None:
        """Keeps other writers out until the transaction ends, without counting a write."""
        cls.objects.filter(pk=1).update(number=models.F("number"))


class Removal(models.Model):
    """Stands in for a deleted work, so that `changes.since` can report it."""

    work_key = models.BigIntegerField()
    revision = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"Removal of work {self.work_key}"
