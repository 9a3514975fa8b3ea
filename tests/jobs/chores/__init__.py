"""An app whose jobs misbehave on request, and the settings that install it in real workers."""
