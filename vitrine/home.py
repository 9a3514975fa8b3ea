"""The folder that holds an installation's secret key, its caches and, when there is no server, its database."""

import fcntl
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def default() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/Vitrine"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "vitrine"


def prepared(folder: str | Path) -> Path:
    home = Path(folder).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"VITRINE_HOME {home} can't be made: {error.strerror}.") from error
    if not os.access(home, os.W_OK):
        raise ImproperlyConfigured(f"VITRINE_HOME {home} is not writable.")
    return home


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Holds a lock that ends with its process. Without `wait`, raises BlockingIOError if another holds it."""
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


def secret_key(home: Path) -> str:
    """The installation's key, made on first use and readable only by its owner."""
    path = home / "secret_key"
    path.touch(mode=0o600)
    with locked(path):
        if not path.read_text().strip():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
