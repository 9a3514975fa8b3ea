"""Queries, results and everything else that pages and the API ask of a trained collection."""
