"""Where the host's encoder process is found, and the messages that it exchanges: JSON beside safetensors."""

import fcntl
import hashlib
import json
import os
import socket
import tempfile
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import safetensors.numpy

from vitrine.modeling.bundle import Arrays
from vitrine.modeling.encoder.naming import version

MAX_MESSAGE_BYTES = 64 * 1024**2
Message = tuple[dict[str, Any], Arrays]


class Address(NamedTuple):
    socket: Path
    lock: Path

    def claim(self) -> IO[bytes] | None:
        """The lock that the running process holds, or None if one runs. It is released on closing, or by dying."""
        file = self.lock.open("ab")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            return None
        return file


def address_of(name: str, home: Path) -> Address:
    # Not under `home`: a socket's path may be only about 100 bytes, and a home may be shared between hosts.
    folder = Path(tempfile.gettempdir(), f"vitrine-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if (status := folder.lstat()).st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(f"{folder} must be private to this user.")
    key = hashlib.sha256(os.fsencode(f"{home.resolve()} {version(name)}")).hexdigest()[:16]
    return Address(folder / f"{key}.sock", folder / f"{key}.lock")


def send(connection: socket.socket, header: dict[str, Any], arrays: Arrays) -> None:
    """Each side sends one message, which ends when it stops writing."""
    parts = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    connection.sendall(
        safetensors.numpy.save({**parts, "header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    )
    connection.shutdown(socket.SHUT_WR)


def receive(connection: socket.socket) -> Message:
    with connection.makefile("rb") as stream:
        data = stream.read(MAX_MESSAGE_BYTES)
    try:
        arrays = safetensors.numpy.load(data)
        return json.loads(arrays.pop("header").tobytes()), arrays
    except (safetensors.SafetensorError, KeyError, ValueError) as error:
        raise ConnectionError("the message was cut short or garbled") from error
