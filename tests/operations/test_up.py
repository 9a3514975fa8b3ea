import json
import re
import signal

import httpx

from tests.factories import write_catalogue
from tests.services import wait_until


def horses(site):
    return [(result["id"], result["score"]) for result in site.get("/api/search?q=horse").json()["results"]]


def test_up_goes_from_a_catalogue_to_a_searchable_site_and_a_second_run_redoes_nothing(installation):
    catalogue = write_catalogue(installation.folder / "export", 12)
    (catalogue.parent / "images/vase-2.png").write_bytes(b"not a picture")

    first = installation.up("export/catalogue.csv")
    assert "Works: 12 new, 0 updated, 0 unchanged." in first.output
    assert len([line for line in first.output.splitlines() if "vase-2" in line]) == 1
    assert "Traceback" not in first.output
    assert installation.get("/healthz").json()["status"] == "ok"
    results = horses(installation)
    assert {name for name, _score in results[:3]} == {"horse-0", "horse-4", "horse-8"}
    with httpx.Client(base_url=installation.url, trust_env=False, timeout=None) as browser:
        sign_in = re.search(r"Sign in at (\S+)", first.output)[1]
        browser.get(sign_in)
        form = {"username": "admin", "password": installation.password}
        browser.post(sign_in, data={**form, "csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assert browser.get("/desk/").status_code == 200
    assert "already running" in installation.run("up", "--port", "0", check=False).stderr
    assert first.stop(signal.SIGINT) == 0
    assert first.family() == {}

    second = installation.up("export/catalogue.csv")
    assert "Works: 0 new, 0 updated, 12 unchanged." in second.output
    assert "password" not in second.output
    assert horses(installation) == results
    assert len(second.family()) > 5
    second.stop(signal.SIGKILL)
    wait_until(lambda: not second.family(), "the orphans to end", context=second.family)

    code = "print([ModelVersion.objects.count(), Job.objects.filter(kind='analyse_regions').count()])"
    versions, analyses = json.loads(installation.python(code))
    assert (versions, analyses <= 2) == (1, True)
