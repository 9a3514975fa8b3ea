from django.db import models

MAX_ATTEMPTS = 3


class AnalysisQuerySet(models.QuerySet["Analysis"]):
    def made(self) -> "AnalysisQuerySet":
        return self.filter(data__isnull=False)

    def set_aside(self) -> "AnalysisQuerySet":
        return self.filter(data__isnull=True, attempts__gte=MAX_ATTEMPTS)

    def settled(self) -> "AnalysisQuerySet":
        return self.made() | self.set_aside()


class Analysis(models.Model):
    """What one method made of one text or image. A row without data counts the attempts that failed."""

    method = models.CharField(max_length=200, help_text="The kind of analysis and the version of its code.")
    input_hash = models.CharField(max_length=64)
    data = models.BinaryField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    objects = AnalysisQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "analyses"
        constraints = [models.UniqueConstraint(fields=["method", "input_hash"], name="one_analysis_per_input")]
        indexes = [models.Index(fields=["attempts"], condition=models.Q(data__isnull=True), name="failed_analyses")]

    def __str__(self) -> str:
        return f"{self.method} of {self.input_hash[:12]}"
