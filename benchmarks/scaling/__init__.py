"""The parts of benchmarks/scale.py. Each also runs alone, on the installation that the environment names."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vitrine.settings")
django.setup()
