from django.contrib.auth.models import User
from django.test import Client

from tests.desk.helpers import PASSWORD, last_change, press, url
from vitrine.desk.models import Change, Token

NEW = "quite another password"


def sign_in(name, password, client=None, **data):
    return (client or Client()).post(url("sign_in"), {"username": name, "password": password, **data})


def test_signing_in_leads_to_the_page_that_was_asked_for(curator):
    visitor = Client()
    assert visitor.get(url("words")).url == f"{url('sign_in')}?next={url('words')}"
    assert sign_in("curator", PASSWORD, visitor, next=url("words")).url == url("words")
    assert visitor.get(url("words")).status_code == 200


def test_a_button_pressed_after_the_session_ended_leads_back_to_its_page(db):
    response = Client().post(url("bulk"), headers={"Referer": "http://testserver/desk/works"})
    assert response.url == f"{url('sign_in')}?next=http%3A//testserver/desk/works"


def test_five_wrong_passwords_pause_signing_in_until_an_admin_resets_the_password(curator, admin):
    assert [sign_in("curator", "wrong").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    locked_out = sign_in("curator", PASSWORD)
    assert locked_out.status_code == 429
    assert "paused for 15 min" in locked_out.text
    assert sign_in("admin", PASSWORD).status_code == 302

    press(admin, url("reset_password", curator.user.pk), new_password1=NEW, new_password2=NEW)
    assert sign_in("curator", NEW).status_code == 302
    assert curator.get(url("home")).status_code == 302


def test_staff_change_their_own_password_and_stay_signed_in(curator):
    wrong = curator.post(url("password"), {"old_password": "wrong", "new_password1": NEW, "new_password2": NEW})
    assert list(wrong.context["form"].errors) == ["old_password"]
    press(curator, url("password"), old_password=PASSWORD, new_password1=NEW, new_password2=NEW)
    assert User.objects.get().check_password(NEW)
    assert curator.get(url("home")).status_code == 200
    assert last_change() == ("curator", "Changed the password of curator.", "")


def test_an_admin_adds_a_curator_but_not_with_a_weak_password(admin):
    weak = admin.post(url("staff"), {"username": "new", "password1": "12345", "password2": "12345", "role": "curator"})
    assert list(weak.context["form"].errors) == ["password2"]
    press(admin, url("staff"), username="new", password1=NEW, password2=NEW, role="curator")
    added = User.objects.get(username="new")
    assert (added.is_staff, added.is_superuser, added.check_password(NEW)) == (True, False, True)


def test_the_only_admin_cannot_step_down(admin, curator):
    User.objects.create_superuser("left", is_active=False)
    for role in ("curator", "none"):
        refusal = press(admin, url("role", admin.user.pk), role=role)
        assert refusal == ["admin is the only admin. Make someone else an admin first."]
    press(admin, url("role", curator.user.pk), role="admin")
    assert admin.post(url("role", admin.user.pk), {"role": "curator"}).status_code == 302
    assert [client.get(url("staff")).status_code for client in (admin, curator)] == [403, 200]


def test_someone_without_access_loses_their_session_and_their_tokens(admin, curator):
    secret = Token.issue(curator.user, "Nightly")
    press(admin, url("role", curator.user.pk), role="none")
    assert curator.get(url("home")).status_code == 302
    assert Token.user_for(secret) is None


def test_a_token_is_shown_once_and_works_until_it_is_revoked(curator):
    secret = curator.post(url("tokens"), {"name": "Nightly"}).context["secret"]
    assert secret not in curator.get(url("tokens")).text + str(Token.objects.values()) + str(Change.objects.values())
    assert Token.user_for(secret) == curator.user
    assert Token.user_for(secret[:-1]) is None
    assert Token.objects.get().last_used_at
    press(curator, url("revoke_token", Token.objects.get().pk))
    assert Token.user_for(secret) is None


def test_a_curator_neither_sees_nor_revokes_a_colleagues_token(curator, admin):
    Token.issue(admin.user, "Nightly")
    assert list(curator.get(url("tokens")).context["tokens"]) == []
    assert curator.post(url("revoke_token", Token.objects.get().pk)).status_code == 404


def test_the_log_is_filtered_and_keeps_admins_business_from_curators(admin, curator):
    press(admin, url("hosts"), host="images.internal")
    press(curator, url("add_word"), word="thing", kind="not_in_labels")

    def read(client, **filters):
        return [change.summary for change in client.get(url("log"), filters).context["page"]]

    word, host = "“thing” is now kept out of labels.", "Allowed imports to fetch from images.internal."
    assert read(admin) == [word, host]
    assert read(admin, who="admin") == read(admin, q="INTERNAL") == [host]
    assert read(curator) == [word]
    assert read(curator, q="\0") == []
