"""What the apps' `tasks` modules declare: a handler for each kind of job, and functions to call at intervals."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from django.utils.module_loading import autodiscover_modules

from vitrine.jobs.models import QUEUES

Function = TypeVar("Function", bound=Callable[..., Any])


class Failure(Exception):
    """Ends a job with this message as its reason, and no further try."""


class Handler(NamedTuple):
    function: Callable[..., dict[str, Any] | None]
    queue: str


_handlers: dict[str, Handler] = {}
_ticks: dict[Callable[[], object], float] = {}


def handler(kind: str, queue: str = "default") -> Callable[[Function], Function]:
    """Declares the function that runs jobs of a kind. It may be run again after a crash, so it must be repeatable."""
    if queue not in QUEUES:
        raise ValueError(f"There is no queue {queue!r}.")

    def register(function: Function) -> Function:
        _handlers[kind] = Handler(function, queue)
        return function

    return register


def periodic(seconds: float) -> Callable[[Function], Function]:
    """Has the scheduler call a function when it starts and then at intervals. Slow work belongs in a job."""

    def register(function: Function) -> Function:
        _ticks[function] = seconds
        return function

    return register


def handler_for(kind: str) -> Handler:
    if kind not in _handlers:
        autodiscover_modules("tasks")
    if kind not in _handlers:
        raise Failure(f"This version of Vitrine has no job of the kind {kind!r}.")
    return _handlers[kind]


def ticks() -> dict[Callable[[], object], float]:
    autodiscover_modules("tasks")
    return _ticks
