"""Calls that need a token: records as staff see them, imports, training and publishing. Changes are logged."""

from typing import Any, Literal

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, StreamingHttpResponse
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.errors import HttpError
from ninja.security import HttpBearer
from pydantic import ConfigDict

from vitrine.api import lookup
from vitrine.collection import editing, exporting
from vitrine.collection.importing import jobs, uploads
from vitrine.collection.importing.options import Options
from vitrine.collection.models import Work
from vitrine.desk import log
from vitrine.desk.models import Change, Token
from vitrine.jobs.models import Job
from vitrine.modeling import publishing, training, versions
from vitrine.modeling.models import ModelVersion


class StaffToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return Token.user_for(token)


router = Router(auth=StaffToken(), tags=["Staff"])


class Decisions(Schema):
    """What may be shown of a work. Keys that are left out stay as they are; imports leave the others alone."""

    model_config = ConfigDict(extra="forbid", strict=True)

    published: bool = True
    image_withheld: bool = False
    image_max_size: int | None = Field(None, ge=1, le=100_000, description="The longest public side; null for any.")
    no_machine_description: bool = False
    highlight: bool = False


class ImportOptions(Schema):
    dry_run: bool = False
    images: bool = True
    sync: bool = Field(False, description="Unpublish works that have left the export.")


class JobState(Schema):
    id: int
    kind: str
    state: Literal["queued", "running", "waiting", "done", "failed", "cancelled"]
    stage: str
    done: int
    total: int
    result: dict[str, Any] | None
    error: str


class Version(Schema):
    id: int
    live: bool
    work_count: int
    group_count: int
    held_because: str
    summary: dict[str, Any] = Field(description="Held-out scores.")


@router.get("/works/{path:id}", response=dict[str, Any], summary="A work with its private fields, published or not")
def work(request: HttpRequest, id: str) -> dict[str, Any]:
    return exporting.staff_record(lookup.work_in(Work.objects.all(), id))


@router.patch("/works/{path:id}", response=dict[str, Any], summary="Publish, withhold, cap or highlight a work")
def decide(request: HttpRequest, id: str, body: Decisions) -> dict[str, Any]:
    found = lookup.work_in(Work.objects.all(), id)
    if values := body.model_dump(exclude_unset=True):
        details = [f"{name}: {log.shown(getattr(found, name))} → {log.shown(value)}" for name, value in values.items()]
        with transaction.atomic():
            editing.edit(found, **values)
            _log(request, f"Edited {log.named(found)}", details)
    return exporting.staff_record(found)


@router.get("/export", response=None, summary="Every work with its private fields, as JSON Lines")
def export(request: HttpRequest) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        exporting.jsonl_lines(Work.objects.all(), staff=True), content_type="application/jsonl"
    )


@router.post("/imports", response={202: JobState}, summary="Import a catalogue, or a ZIP of one with its images")
def start_import(request: HttpRequest, file: File[UploadedFile], options: Form[ImportOptions]) -> Status[Job]:
    job = jobs.start(uploads.store(file), Options(**options.model_dump(), confined=True), _user(request))
    if not options.dry_run:
        _log(request, f"Started importing {log.quoted(file.name)}")
    return Status(202, job)


@router.get("/jobs/{id}", response=JobState, summary="How an import or a training is getting on")
def job(request: HttpRequest, id: int) -> Job:
    jobs_seen = Job.objects.all() if _user(request).is_superuser else Job.objects.filter(kind="import")
    found = jobs_seen.filter(pk=id).first()
    if found is None:
        raise Http404("There is no such job.")
    return found


@router.post("/trainings", response={202: JobState}, summary="Train again, or get the training under way (admins)")
def start_training(request: HttpRequest) -> Status[Job]:
    started = training.start(_admin(request))
    _log(request, "Started a training", admins_only=True)
    return Status(202, started)


@router.get("/versions", response=list[Version], summary="The stored model versions, newest first (admins)")
def stored_versions(request: HttpRequest) -> list[dict[str, Any]]:
    _admin(request)
    live = versions.live()
    return [vars(version) | {"live": version == live} for version in ModelVersion.objects.all()]


@router.post("/versions/{id}/publish", response={204: None}, summary="Make a version live (admins)")
def publish(request: HttpRequest, id: int) -> Status[None]:
    _admin(request)
    version = ModelVersion.objects.filter(pk=id).first()
    if version is None:
        raise Http404("There is no such version.")
    with transaction.atomic():
        publishing.publish(version)
        _log(request, f"Published version {version.pk}", admins_only=True)
    return Status(204, None)


def _user(request: Any) -> User:
    return request.auth


def _admin(request: HttpRequest) -> User:
    if not _user(request).is_superuser:
        raise HttpError(403, "Only an admin's token may do this.")
    return _user(request)


def _log(request: HttpRequest, summary: str, details: list[str] | None = None, admins_only: bool = False) -> None:
    who = _user(request).get_username()
    Change.objects.create(
        who=who, summary=f"{summary}, through the API.", details="\n".join(details or ()), admins_only=admins_only
    )
