"""The one process on a host that holds the encoder for queries. `service.Client` starts it."""

import os
import socket
import sys
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from vitrine.modeling.bundle import Arrays
from vitrine.modeling.encoder import wire
from vitrine.modeling.encoder.encoding import Encoder

IDLE_SECONDS = 3600
# A process that couldn't load stays this long to say so, and then makes way for another attempt.
RETRY_SECONDS = 120
CACHED_TEXTS = 10_000
READ_SECONDS = 10
TICK_SECONDS = 0.1
CLAIMS = 5


class Server:
    def __init__(self, name: str, home: Path, address: wire.Address, idle_seconds: float = IDLE_SECONDS) -> None:
        self.name, self.home, self.address, self.idle_seconds = name, home, address, idle_seconds
        self.encoder: Encoder | None = None
        self.error = ""
        self.settled = threading.Event()
        self.stopping = threading.Event()
        self.turn = threading.Lock()
        self.last_used = time.monotonic()
        self.cache: OrderedDict[str, np.ndarray] = OrderedDict()

    def run(self) -> None:
        """Serve until told to stop or no longer needed. Returns if another process has the job."""
        if not (lock := self._claim()):
            return
        with lock, socket.socket(socket.AF_UNIX) as listener:
            self.address.socket.unlink(missing_ok=True)
            listener.bind(str(self.address.socket))
            listener.listen()
            listener.settimeout(TICK_SECONDS)
            threading.Thread(target=self._load, daemon=True).start()
            while self._needed():
                with suppress(TimeoutError):
                    threading.Thread(target=self._serve, args=listener.accept()[:1], daemon=True).start()
            self.address.socket.unlink(missing_ok=True)

    def _claim(self) -> IO[bytes] | None:
        """A client holds the lock for an instant to see whether it is free, so one refusal proves nothing."""
        for _ in range(CLAIMS):
            if lock := self.address.claim():
                return lock
            time.sleep(TICK_SECONDS)
        return None

    def _needed(self) -> bool:
        patience = RETRY_SECONDS if self.error else self.idle_seconds
        idle = self.settled.is_set() and time.monotonic() - self.last_used > patience
        return not idle and not self.stopping.is_set() and self.home.exists() and self.address.socket.exists()

    def _load(self) -> None:
        try:
            encoder = Encoder(self.name)
            encoder.texts([""])  # readies the tokenizer, so that the first query needn't
            self.encoder = encoder
        except Exception as error:
            self.error = str(error) or type(error).__name__
        self.last_used = time.monotonic()
        self.settled.set()

    def _serve(self, connection: socket.socket) -> None:
        with connection, suppress(OSError):
            connection.settimeout(READ_SECONDS)
            request, arrays = wire.receive(connection)
            try:
                reply = self._answer(request, arrays)
            except Exception as error:  # one bad request mustn't cost the loaded model
                reply = {"error": f"{type(error).__name__}: {error}"}, {}
            wire.send(connection, *reply)

    def _answer(self, request: dict[str, Any], arrays: Arrays) -> wire.Message:
        if request["ask"] == "stop":
            self.stopping.set()
            return {}, {}
        deadline = request["deadline"]
        if deadline is None:
            self.settled.wait()
        if self.encoder is None:
            return {"error": self.error or "The encoder is loading."}, {}
        self.last_used = time.monotonic()
        if request["ask"] == "ready":
            return {}, {}
        # A caller that has given up costs nothing, so a burst of queries leaves no backlog.
        if not self.turn.acquire(timeout=-1 if deadline is None else max(deadline - time.time(), 0)):
            return {"error": "The encoder is busy."}, {}
        try:
            if request["ask"] == "texts":
                return {}, {"vectors": self._texts(self.encoder, request["texts"])}
            return {}, self.encoder.describe([arrays["pixels"]], [arrays if "labels" in arrays else None])[0]
        finally:
            self.turn.release()

    def _texts(self, encoder: Encoder, texts: list[str]) -> np.ndarray:
        new = [text for text in dict.fromkeys(texts) if text not in self.cache]
        self.cache.update(zip(new, encoder.texts(new), strict=True))
        for text in texts:
            self.cache.move_to_end(text)
        vectors = np.stack([self.cache[text] for text in texts])
        while len(self.cache) > CACHED_TEXTS:
            self.cache.popitem(last=False)
        return vectors


if __name__ == "__main__":
    name, home, *paths = sys.argv[1:]
    Server(name, Path(home), wire.Address(*map(Path, paths))).run()
    os._exit(0)  # a download or a forward pass in another thread would hold up an orderly exit
