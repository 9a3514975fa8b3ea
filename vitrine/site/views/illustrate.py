from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.views.decorators.csrf import csrf_exempt

from vitrine.limits import heavy
from vitrine.search import illustrating
from vitrine.search.query import UNSTORABLE, QueryError
from vitrine.site import cards, pages

WORKS_PER_PARAGRAPH = 4
# Servers refuse request lines from 4 KB or so.
MAX_ADDRESS = 3500


# It only reads: POST is for passages too long for an address.
@csrf_exempt
@pages.public("GET", "HEAD", "POST")
def illustrate(request: HttpRequest) -> HttpResponse:
    posted = request.method == "POST"
    passage = (request.POST if posted else request.GET).get("passage", "")
    passage = UNSTORABLE.sub(" ", passage).replace("\r\n", "\n").strip()
    if posted and len(address := f"{request.path}?{urlencode({'passage': passage})}") <= MAX_ADDRESS:
        return redirect(address)
    context = {"passage": passage, "limit": illustrating.MAX_PASSAGE_LENGTH}
    if passage:
        try:
            with heavy():
                found = illustrating.illustrate(passage, WORKS_PER_PARAGRAPH)
        except QueryError as error:
            return render(request, "site/illustrate.html", {**context, "error": error}, status=400)
        context["paragraphs"] = [(each, cards.of_works(hit.work for hit in each.hits)) for each in found]
    return render(request, "site/illustrate.html", context)
