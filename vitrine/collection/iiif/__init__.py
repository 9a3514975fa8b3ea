"""IIIF Image API 3.0, at level 2."""
