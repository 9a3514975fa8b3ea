from django.db import models
from django.utils.translation import gettext_lazy as _

from vitrine.modeling.models.versions import Curated


class WordRule(Curated):
    """A curator's limit on what the machine may say. What cataloguers wrote stays searchable."""

    class Kind(models.TextChoices):
        NEVER_INFERRED = "never_inferred", _("Never inferred or offered as a synonym")
        ALLOWED = "allowed", _("May be inferred, although the default list has it")
        NOT_IN_LABELS = "not_in_labels", _("Kept out of group labels")

    word = models.CharField(_("Word"), max_length=100)
    kind = models.CharField(_("Rule"), max_length=20, choices=Kind)

    class Meta:
        ordering = ["word"]
        constraints = [models.UniqueConstraint(fields=["word", "kind"], name="one_rule_per_word")]

    def __str__(self) -> str:
        return f"{self.word}: {self.get_kind_display()}"

    @classmethod
    def words(cls, *kinds: str) -> list[str]:
        return list(cls.objects.filter(kind__in=kinds).values_list("word", flat=True))

    @classmethod
    def unfit_for_labels(cls) -> list[str]:
        return cls.words(cls.Kind.NOT_IN_LABELS, cls.Kind.NEVER_INFERRED)


class SenseCorrection(Curated):
    """The WordNet sense that a noun has in one work or, with no work, throughout the collection."""

    work = models.ForeignKey("collection.Work", models.CASCADE, null=True, blank=True, related_name="+")
    lemma = models.CharField(_("Word"), max_length=100)
    synset = models.CharField(_("Sense"), max_length=100)

    class Meta:
        ordering = ["lemma", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["work", "lemma"], name="one_sense_per_work"),
            models.UniqueConstraint(fields=["lemma"], condition=models.Q(work=None), name="one_sense_everywhere"),
        ]

    def __str__(self) -> str:
        return f"{self.lemma} is {self.synset}"
