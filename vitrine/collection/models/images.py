from django.db import models


class Image(models.Model):
    """A picture, named by the SHA-256 of the file that it came from. Its size is that of its access copy."""

    id = models.CharField(primary_key=True, max_length=64)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    colour = models.CharField(max_length=7, help_text="The average colour, as #rrggbb.")

    def __str__(self) -> str:
        return f"{self.id[:12]} ({self.width} × {self.height})"


class Rendition(models.Model):
    """An image's bytes at one size: upright, sRGB and without metadata. The largest is the access copy."""

    image = models.ForeignKey(Image, models.CASCADE, related_name="renditions", db_index=False)
    size = models.PositiveIntegerField(help_text="The longest side.")
    content_type = models.CharField(max_length=20)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["image", "size"], name="one_rendition_a_size")]

    def __str__(self) -> str:
        return f"{self.image_id[:12]} at {self.size}"


class ImageOrigin(models.Model):
    """What an address, or a file of a given size and age, turned out to hold. It saves reading it again."""

    key = models.CharField(primary_key=True, max_length=64)
    image = models.ForeignKey(Image, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.key
