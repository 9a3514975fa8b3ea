"""One request's use of the encoder, which may be absent, changed, still loading or broken."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from cachetools import LRUCache

from vitrine import limits
from vitrine.modeling import analyses, encoding
from vitrine.modeling.bundle import Arrays
from vitrine.modeling.models import ModelVersion

if TYPE_CHECKING:
    from vitrine.modeling.encoder.service import Client

T = TypeVar("T")

_texts: LRUCache[tuple[str, str], np.ndarray] = LRUCache(4096)
_lock = threading.Lock()


class Encoding:
    """Once it has `failed` it is not asked again, so a request waits for at most one time-out."""

    def __init__(self, version: ModelVersion | None, *, wait: bool) -> None:
        self.version, self.wait = version, wait
        self.failed = False

    @cached_property
    def client(self) -> "Client | None":
        return encoding.client(self.version, wait=self.wait) if self.version else None

    def texts(self, texts: Sequence[str]) -> np.ndarray | None:
        if not (self.version and self.client):
            return None
        method = self.version.methods[analyses.ENCODING]
        with _lock:
            known = {text: _texts[method, text] for text in texts if (method, text) in _texts}
        if missing := [text for text in texts if text not in known]:
            if (vectors := self._asked(self.client.texts, missing)) is None:
                return None
            known |= zip(missing, vectors, strict=True)
            with _lock:
                _texts.update({(method, text): known[text] for text in missing})
        return np.array([known[text] for text in texts])

    def picture(self, pixels: np.ndarray, regions: Arrays) -> Arrays | None:
        described = self.client and self._asked(self.client.describe, [pixels], [regions])
        return described[0] if described else None

    def _asked(self, ask: Callable[..., T | None], *arguments: object) -> T | None:
        answer = None
        if not self.failed:
            with suppress(limits.Busy), limits.waiting():
                answer = ask(*arguments)
        self.failed = answer is None
        return answer
