import io

import pytest
from PIL import Image

from tests.factories import encoded, make_work
from vitrine.collection import images
from vitrine.collection.models import Work

pytestmark = pytest.mark.django_db

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


@pytest.fixture
def work():
    """Quarters of red, green, blue and white, in reading order."""
    quarters = Image.new("RGB", (2, 2))
    quarters.putdata([RED, GREEN, BLUE, WHITE])
    return make_work(encoded(quarters.resize((1500, 1000), Image.Resampling.NEAREST)))


@pytest.fixture
def base(work):
    return f"/iiif/images/{work.pk}-{work.cover_id[:16]}"


def fetch(client, url):
    response = client.get(url)
    assert response.status_code == 200, response.content
    return Image.open(io.BytesIO(response.content))


def top_left(picture):
    return tuple(255 * round(channel / 255) for channel in picture.convert("RGB").getpixel((2, 2)))


@pytest.mark.parametrize(
    ("parameters", "size", "colour"),
    [
        ("full/max/0/default.jpg", (1500, 1000), RED),
        ("800,0,700,400/70,/0/color.png", (70, 40), GREEN),
        ("pct:0,60,40,40/!60,60/0/default.webp", (60, 40), BLUE),
        ("full/150,/90/default.jpg", (100, 150), BLUE),
        ("full/150,/!0/default.jpg", (150, 100), GREEN),
        ("full/150,/!180/default.jpg", (150, 100), BLUE),
        ("1024,0,476,1000/476,1000/0/default.jpg", (476, 1000), GREEN),
    ],
)
def test_the_right_pixels_come_back(client, base, parameters, size, colour):
    picture = fetch(client, f"{base}/{parameters}")
    assert (picture.size, top_left(picture)) == (size, colour)


def test_qualities(client, base):
    assert fetch(client, f"{base}/full/30,/0/gray.jpg").mode == "L"
    assert fetch(client, f"{base}/full/30,/0/bitonal.png").mode == "1"


def test_a_region_crop_is_an_image_request(client, work, base):
    url = images.crop_url(work, (0.6, 0.1, 0.9, 0.4), 90)
    assert url.startswith(base)
    picture = fetch(client, url)
    assert (picture.size, top_left(picture)) == ((90, 60), GREEN)


def test_the_base_address_leads_to_the_description(client, base):
    response = client.get(base, follow=True, headers={"Origin": "https://viewer.example"})
    assert response.redirect_chain == [(f"http://testserver{base}/info.json", 303)]
    assert response["Content-Type"] == 'application/ld+json;profile="http://iiif.io/api/image/3/context.json"'
    assert response["Access-Control-Allow-Origin"] == "*"
    wanted = {"id": f"http://testserver{base}", "profile": "level2", "width": 1500, "height": 1000}
    assert wanted.items() <= response.json().items()
    assert client.get(f"{base}/info.json", headers={"Accept": "application/json"})["Content-Type"] == "application/json"


def test_a_capped_image_gives_no_more_detail_by_any_route(client, work, base):
    Work.objects.update(image_max_size=300)
    assert client.get(f"{base}/info.json").json()["width"] == 300
    assert fetch(client, f"{base}/full/max/0/default.jpg").size == (300, 200)
    assert fetch(client, f"{base}/pct:0,0,10,10/max/0/default.jpg").size == (30, 20)
    # Enlarged, the edge between two quarters is as soft as it is in the small copy.
    edge = fetch(client, f"{base}/145,0,10,10/^500,/0/default.png")
    assert sum(30 < edge.getpixel((x, 5))[0] < 225 for x in range(500)) > 30


@pytest.mark.parametrize("parameters", ["x/max/0/default.jpg", "full/^9999,/0/default.jpg", "full/max/0/default.exe"])
def test_a_bad_request_says_why_in_plain_text(client, base, parameters):
    response = client.get(f"{base}/{parameters}")
    assert (response.status_code, response["Content-Type"]) == (400, "text/plain; charset=utf-8")
    assert b"must be" in response.content
