"""Reading pages in tests."""

import re
from html import unescape
from urllib.parse import unquote

from vitrine.search import browsing

HOSTILE = '<script>alert("boo")</script> {{ x }}'


def text_of(response):
    """What a visitor reads, on one line."""
    body = response.text.partition("</head>")[2] or response.text
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def works_on(response):
    """The identifiers of the works in a page's grids, in order."""
    return [unquote(name) for name in re.findall(r'class="cover-link" href="/works/([^"?]+)', response.text)]


def link_to(response, label):
    """The address of the first link with this text or this accessible name."""
    for attributes, inner in re.findall(r"<a ([^>]*)>(.*?)</a>", response.text, re.DOTALL):
        if f'aria-label="{label}"' in attributes or " ".join(re.sub(r"<[^>]*>", " ", inner).split()) == label:
            address = unescape(re.search(r'href="([^"]*)"', attributes)[1])
            return response.request["PATH_INFO"] + address if address.startswith("?") else address
    raise AssertionError(f"No link is called {label!r}.")


def first_group():
    return browsing.current().root.children[0]
