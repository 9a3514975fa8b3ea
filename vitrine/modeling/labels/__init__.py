"""Short labels for the tree's groups, such as "Helmets", "Ink landscapes" or "Clocks and marble heads"."""

from vitrine.modeling.labels.naming import Label, label_groups

__all__ = ["Label", "label_groups"]
