"""Asking the host's encoder process. Whatever goes wrong, the answer is None and search carries on without it."""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from vitrine.modeling.bundle import Arrays
from vitrine.modeling.encoder import wire
from vitrine.modeling.encoder.encoding import INPUT_SIZE, MAX_TEXT_LENGTH, TEXTS_AT_ONCE
from vitrine.modeling.encoder.naming import available

TIMEOUT_SECONDS = 2.0
START_SECONDS = 30
RESTART_SECONDS = 5
POLL_SECONDS = 0.05
THREAD_LIMITS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS")


class Client:
    """Starts the process on first use, and answers None while it loads.

    With `wait`, as commands and jobs want, it waits for the download, the loading and the answer instead.
    After a None answer, `problem` says why.
    """

    def __init__(self, name: str, home: Path, wait: bool = False) -> None:
        self.name, self.home = name, Path(home)
        self.timeout = None if wait else TIMEOUT_SECONDS
        self.problem = ""
        self._address: wire.Address | None = None
        self._started_at = -np.inf

    def ready(self) -> bool:
        """Whether the model is loaded. Asking starts it, so this also warms it up."""
        return self._ask({"ask": "ready"}, {}) is not None

    def texts(self, texts: Sequence[str]) -> np.ndarray | None:
        """As `Encoder.texts`. A long list goes in batches, between which visitors' queries get their turn."""
        batches = []
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            batch = [text[:MAX_TEXT_LENGTH].lower() for text in texts[start : start + TEXTS_AT_ONCE]]
            if (reply := self._ask({"ask": "texts", "texts": batch}, {})) is None:
                return None
            batches.append(reply["vectors"])
        return np.concatenate(batches) if batches else np.empty((0, 0), np.float32)

    def describe(self, pictures: Sequence[np.ndarray], regions: Sequence[Arrays | None]) -> list[Arrays] | None:
        """As `Encoder.describe`."""
        encodings = []
        for pixels, analysis in zip(pictures, regions, strict=True):
            arrays = {"pixels": _portable(pixels)} | ({} if analysis is None else {"labels": analysis["labels"]})
            if (reply := self._ask({"ask": "describe"}, arrays)) is None:
                return None
            encodings.append(reply)
        return encodings

    def stop(self) -> None:
        """End the process, if there is one, and wait until it has let go of its lock."""
        give_up = time.monotonic() + START_SECONDS
        with suppress(OSError):
            while not self._vacant() and time.monotonic() < give_up:
                with suppress(OSError), self._connect() as connection:
                    wire.send(connection, {"ask": "stop"}, {})
                time.sleep(POLL_SECONDS)

    def _ask(self, request: dict[str, Any], arrays: Arrays) -> Arrays | None:
        try:
            with self._connect_or_start() as connection:
                deadline = None if self.timeout is None else time.time() + self.timeout
                wire.send(connection, {**request, "deadline": deadline}, arrays)
                reply, answer = wire.receive(connection)
        except OSError as error:
            reply, answer = {"error": f"The encoder did not answer: {error}"}, {}
        self.problem = reply.get("error", "")
        return None if self.problem else answer

    def _where(self) -> wire.Address:
        if self._address is None or not self._address.lock.parent.exists():
            self._address = wire.address_of(self.name, self.home)
        return self._address

    def _vacant(self) -> bool:
        if lock := self._where().claim():
            lock.close()
        return lock is not None

    def _connect(self) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.settimeout(self.timeout)
            connection.connect(str(self._where().socket))
        except OSError:
            connection.close()
            raise
        return connection

    def _connect_or_start(self) -> socket.socket:
        give_up = time.monotonic() + (START_SECONDS if self.timeout is None else 0)
        while True:
            try:
                return self._connect()
            except (FileNotFoundError, ConnectionRefusedError):
                if not available(self.name):
                    raise ConnectionError("none is set, or its libraries are not installed") from None
                if time.monotonic() > self._started_at + RESTART_SECONDS and self._vacant():
                    self._start()
                if time.monotonic() >= give_up:
                    raise ConnectionError("it has not started yet") from None
            time.sleep(POLL_SECONDS)

    def _start(self) -> None:
        """It stays in this process group, so that Ctrl-C ends it with everything else."""
        self._started_at = time.monotonic()
        self.home.mkdir(parents=True, exist_ok=True)
        # Web workers keep to one thread each. This process serves them all, but mustn't spin while it waits.
        environment = {key: value for key, value in os.environ.items() if key not in THREAD_LIMITS}
        command = [sys.executable, "-Pm", "vitrine.modeling.encoder.server", self.name, self.home, *self._where()]
        with (self.home / "encoder.log").open("wb") as log:
            process = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=environment | {"OMP_WAIT_POLICY": "PASSIVE"},
            )
        threading.Thread(target=process.wait, daemon=True).start()


def _portable(pixels: np.ndarray) -> np.ndarray:
    """No more pixels than the model can use."""
    from vitrine.modeling.regions.planes import resized

    return resized(pixels, min(pixels.shape[1], INPUT_SIZE), min(pixels.shape[0], INPUT_SIZE))
