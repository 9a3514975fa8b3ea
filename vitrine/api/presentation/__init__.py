"""IIIF Presentation API 3.0: a manifest for each work and a collection for each group."""
