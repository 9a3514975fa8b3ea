"""Every address of the desk, and an installation in which each has something to show."""

from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.desk.helpers import PASSWORD, work
from tests.factories import picture_bytes
from tests.training import finish, train
from vitrine.collection.importing import jobs, uploads
from vitrine.collection.importing.options import Options
from vitrine.collection.models import AllowedHost, TagDecision
from vitrine.desk.models import ImportDraft, SavedQuery, Token
from vitrine.desk.views.tags import SIGNER
from vitrine.jobs.models import Job
from vitrine.modeling import analyses
from vitrine.modeling.models import Analysis, Group, ModelVersion, WordRule
from vitrine.search.models import EmptySearch

ANYONE, CURATOR, ADMIN = "anyone", "curator", "admin"


def page(role, *args, query="", status=200, post=None):
    return SimpleNamespace(role=role, args=args, query=query, status=status, post=post)


def button(role, /, *args, **post):
    return page(role, *args, status=405, post=post)


def table(it):
    """For each URL name: the least role that may use it, what a GET gives, and a POST that changes something."""
    new_password = {"new_password1": PASSWORD * 2, "new_password2": PASSWORD * 2}
    return {
        "sign_in": page(ANYONE, post={"username": "curator", "password": PASSWORD}),
        "sign_out": button(ANYONE),
        "home": page(CURATOR),
        "password": page(CURATOR, post={"old_password": PASSWORD, **new_password}),
        "log": page(CURATOR),
        "tree": page(CURATOR, status=302),
        "outline": page(CURATOR),
        "find_groups": page(CURATOR, query="?q=horse"),
        "unmatched": page(CURATOR),
        "group": page(CURATOR, it.group, post={"name": "Horses"}),
        "name": button(CURATOR, it.group, name="Horses"),
        "cover": button(CURATOR, it.group, works=it.work.pk),
        "reattach": button(CURATOR, it.unmatched, target=it.group),
        "discard": button(CURATOR, it.unmatched),
        "tags": page(CURATOR),
        "review_tag": page(CURATOR, query="?tag=Horses"),
        "review_works": page(CURATOR),
        "decisions": page(CURATOR),
        "decide": button(CURATOR, accept=SIGNER.sign_object([it.work.pk, "Fields", 0.5, ""])),
        "undo": button(CURATOR, decisions=it.decision),
        "works": page(CURATOR),
        "bulk": button(CURATOR, works=it.work.pk, action="unpublish"),
        "work": page(CURATOR, it.work.pk, post={"title": "Another"}),
        "release": button(CURATOR, it.work.pk),
        "add_image": button(CURATOR, it.work.pk, file=SimpleUploadedFile("new.png", picture_bytes())),
        "arrange_images": button(CURATOR, it.work.pk, remove=it.work.cover_id),
        "duplicates": page(CURATOR),
        "misfits": page(CURATOR),
        "dismiss": button(CURATOR, work=it.work.pk),
        "restore": button(CURATOR),
        "empty_searches": page(CURATOR),
        "forget_search": button(CURATOR, search=it.search),
        "words": page(CURATOR),
        "add_word": button(CURATOR, kind="not_in_labels", word="horse"),
        "remove_word": button(CURATOR, kind="not_in_labels", word="thing"),
        "sense": page(CURATOR, query="?word=horse", post={"sense": ""}),
        "imports": page(CURATOR, post={"file": SimpleUploadedFile("new.csv", b"id,title\n1,One\n")}),
        "import_preview": page(CURATOR, it.draft.pk),
        "read_again": button(CURATOR, it.draft.pk, separator=";"),
        "plan_import": button(CURATOR, it.draft.pk, check="", remember="on", **{"column:title": "title"}),
        "import_draft": page(CURATOR, it.draft.pk),
        "confirm_import": button(CURATOR, it.draft.pk, dry_run=it.draft.dry_run_id),
        "import_report": page(CURATOR, it.run),
        "rejected_rows": page(CURATOR, it.run),
        "undo_import": button(CURATOR, it.run),
        "columns": page(CURATOR, post={"publish": "shelf"}),
        "exports": page(CURATOR),
        "export_list": page(CURATOR),
        "export": page(CURATOR, query="?q=horse"),
        "export_group": page(CURATOR, it.group),
        "tokens": page(CURATOR, post={"name": "Nightly"}),
        "revoke_token": button(CURATOR, it.token),
        "progress": page(CURATOR, it.queued_import),
        "cancel": button(CURATOR, it.queued_import),
        "training": page(ADMIN),
        "train": button(ADMIN),
        "policy": button(ADMIN, require_approval="on"),
        "job": page(ADMIN, it.failed),
        "retry": button(ADMIN, it.failed),
        "versions": page(ADMIN),
        "version": page(ADMIN, it.old),
        "preview": page(ADMIN, it.old, it.group),
        "publish": button(ADMIN, it.old),
        "decline": button(ADMIN, it.old),
        "save_query": button(ADMIN, text="ship"),
        "remove_query": button(ADMIN, it.query),
        "status": page(ADMIN),
        "retry_items": button(ADMIN),
        "staff": page(ADMIN, post={"username": "new", "password1": PASSWORD, "password2": PASSWORD, "role": "admin"}),
        "role": button(ADMIN, it.curator, role="admin"),
        "reset_password": page(ADMIN, it.curator, post=new_password),
        "hosts": page(ADMIN, post={"host": "images.internal"}),
        "remove_host": button(ADMIN, it.host),
    }


@pytest.fixture
def things(live, groups, curator):
    train()
    ModelVersion.objects.filter(pk=live.pk).update(held_because="It scores worse.")
    horse = work("horse-0")
    source = uploads.store(SimpleUploadedFile("more.csv", b"id,title,shelf\nx,A bowl,12\n"))
    dry_run = jobs.start(source, Options(dry_run=True))
    finish(dry_run)
    run = finish(jobs.start(source, Options()))["run"]
    Token.issue(curator.user, "Old")
    WordRule.objects.create(word="thing", kind="not_in_labels")
    Analysis.objects.filter(input_hash=horse.cover_id, method=analyses.method("regions")).update(data=None, attempts=3)
    return SimpleNamespace(
        work=horse,
        group=groups["horse"].id,
        unmatched=Group.objects.create(name="Lost").pk,
        decision=TagDecision.objects.create(work=horse, tag="Grass", accepted=True).pk,
        search=EmptySearch.objects.create(text="zebra").pk,
        draft=ImportDraft.objects.create(source=source, title="more.csv", dry_run=dry_run),
        run=run,
        token=Token.objects.get().pk,
        queued_import=jobs.start(source, Options()).pk,
        failed=Job.objects.create(kind="catch_up", state="failed").pk,
        old=live.pk,
        query=SavedQuery.objects.create(text="horse").pk,
        curator=curator.user.pk,
        host=AllowedHost.objects.create(host="old.internal").pk,
    )
