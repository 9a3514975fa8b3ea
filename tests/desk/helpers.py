"""Using the desk as a browser without scripts would."""

import csv
import io

from django.urls import reverse

from vitrine.collection.models import Work
from vitrine.desk.models import Change

PASSWORD = "a long enough password"


def url(name, *args):
    return reverse(f"desk:{name}", args=args)


def work(identifier):
    return Work.objects.get(identifier=identifier)


def press(client, address, **data):
    """Posts, follows the redirect, and returns the messages on the page that it leads to."""
    response = client.post(address, data, follow=True, headers={"Referer": "http://testserver" + url("log")})
    assert response.status_code == 200
    return [str(message) for message in response.context["messages"]]


def filled_in(form, **changes):
    """What a browser sends for a form from a page's context, with some fields changed."""
    data = {}
    for field in form:
        value = "" if field.value() is None else field.value()
        if field.field.show_hidden_initial:
            data[field.html_initial_name] = value
        if (value := changes.get(field.name, value)) is not False:
            data[field.html_name] = value
    return data


def last_change():
    change = Change.objects.first()
    return change.who, change.summary, change.details


def text_of(response):
    return b"".join(response.streaming_content).decode("utf-8-sig")


def rows_of(response):
    return list(csv.DictReader(io.StringIO(text_of(response))))
