"""Searching as a page does: from the parameters of an address."""

from django.http import QueryDict

from vitrine.collection.models import Work
from vitrine.search import searching
from vitrine.search.query import Query


def query(address):
    return Query.from_params(QueryDict(address))


def results(address, **options):
    return searching.search(query(address), **{"per_page": 200, **options})


def found(address):
    return [hit.work.identifier for hit in results(address).hits]


def typed(text):
    return [hit.work.identifier for hit in searching.search(Query.from_text(text), per_page=200).hits]


def themes(identifiers):
    return {identifier.split("-")[0] for identifier in identifiers}


def work(identifier):
    return Work.objects.get(identifier=identifier)


def change(identifier, **values):
    assert Work.objects.filter(identifier=identifier).update(**values) == 1
