"""A reader turns one format into rows. `formats` picks the reader."""
