import io

import pytest
from PIL import Image

from tests.factories import make_work, picture_bytes
from vitrine.collection import editing, images
from vitrine.collection.models import Work

pytestmark = pytest.mark.django_db


@pytest.fixture
def work():
    return make_work(picture_bytes(size=(1600, 800), ground=(0, 0, 200), figure=(200, 0, 0), shape="box"))


def fetched(client, url):
    return Image.open(io.BytesIO(client.get(url).content))


@pytest.mark.parametrize(("asked", "sent"), [(100, 100), (300, 400), (400, 400), (800, 800), (9000, 1600)])
def test_an_image_comes_at_about_the_size_asked_for_and_is_never_enlarged(client, work, asked, sent):
    assert fetched(client, images.image_url(work, size=asked)).size == (sent, sent // 2)


def test_a_crop_shows_what_is_in_its_box(client, work):
    part = fetched(client, images.crop_url(work, (0.4, 0.4, 0.6, 0.6), 100))
    assert part.size == (100, 50)
    assert part.getpixel((5, 5)) == pytest.approx((200, 0, 0), abs=6)


def test_a_cap_holds_for_images_and_for_crops(client, work):
    editing.edit(work, image_max_size=300)
    assert fetched(client, images.image_url(work, size=2048)).size == (300, 150)
    assert fetched(client, images.crop_url(work, (0, 0, 0.5, 0.5), 2048)).size == (150, 75)


@pytest.mark.parametrize("change", [{"published": False}, {"image_withheld": True}])
def test_a_hidden_image_is_gone_at_once_for_outsiders_but_not_for_staff(client, admin_client, work, change):
    for url in images.image_url(work), images.crop_url(work, (0, 0, 1, 1)):
        editing.edit(work, published=True, image_withheld=False)
        first = client.get(url)
        assert first["Cache-Control"].startswith("private")
        assert client.get(url, headers={"If-None-Match": first["ETag"]}).status_code == 304
        editing.edit(work, **change)
        assert client.get(url, headers={"If-None-Match": first["ETag"]}).status_code == 404
        assert admin_client.get(url).status_code == 200
    assert not Work.objects.with_public_image().exists()


def test_a_public_works_address_does_not_open_another_works_image(client, work):
    hidden = make_work(published=False)
    assert client.get(images.image_url(work, hidden.cover_id)).status_code == 404


def test_pixels_are_reduced_to_the_size_asked_for(work):
    assert images.pixels(work.cover_id, 200).shape == (100, 200, 3)


def test_an_image_capped_at_nothing_is_not_public(work):
    editing.edit(work, image_max_size=0)
    assert not work.has_public_image
    assert not Work.objects.with_public_image().exists()
    editing.edit(work, image_max_size=None)
    assert Work.objects.with_public_image().exists()
