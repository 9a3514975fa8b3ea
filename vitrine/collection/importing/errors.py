class SourceError(Exception):
    """A source, or a part of one, that can't be used. The message names the cause, for whoever supplied it."""
