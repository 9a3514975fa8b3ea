"""A backup is a ZIP file: a manifest, and an entry for each table. It is the same for SQLite and PostgreSQL."""
