"""Breaks a running installation at chosen moments and checks that nothing is lost: `python -m tests.faults --help`."""
