"""Something to look at before a museum imports its own works."""
