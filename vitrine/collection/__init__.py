"""Works, their images, who may see them, and the ways in and out."""
