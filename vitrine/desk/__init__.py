"""The pages where curators and admins work."""
