"""Keeps a set of long-running commands alive."""

import logging
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from vitrine.jobs import processes

# A command that reports an error would most likely report it again at once.
PAUSE_AFTER_ERROR = 3

log = logging.getLogger(__name__)


@dataclass
class Service:
    arguments: list[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    descriptors: tuple[int, ...] = ()
    child: processes.Child | None = None
    not_before: float = 0


def workers(queues: Iterable[str], analysts: int) -> list[Service]:
    """As many processes as asked for the default queue, and one for each other."""
    return [
        Service(["run_worker", queue], processes.environment_for(queue))
        for queue in queues
        for _ in range(analysts if queue == "default" else 1)
    ]


class Supervisor:
    def __init__(self, services: list[Service], environment: Mapping[str, str] = {}) -> None:
        self.services = services
        self.environment = environment

    def __enter__(self) -> Self:
        processes.exit_on_sigterm()
        return self

    def __exit__(self, *exception: object) -> None:
        processes.stop(service.child for service in self.services if service.child)

    def tend(self) -> None:
        """Starts whatever is not running."""
        for service in self.services:
            if service.child and service.child.has_ended:
                ended, service.child = service.child, None
                ended.clear_away(blame=True)
                if status := ended.process.returncode:
                    log.warning("`%s` ended with status %d and is started again.", " ".join(service.arguments), status)
                    service.not_before = time.monotonic() + (PAUSE_AFTER_ERROR if status > 0 else 0)
            if not service.child and time.monotonic() >= service.not_before:
                self.start(service)

    def start(self, service: Service) -> processes.Child:
        environment = {**self.environment, **service.environment}
        service.child = processes.Child(service.arguments, environment, pass_fds=service.descriptors)
        return service.child
