from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "vitrine.search"
    label = "search"
