"""The encoder that this installation is set to use."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings

from vitrine.jobs import work
from vitrine.modeling.models import ModelVersion

if TYPE_CHECKING:
    from vitrine.modeling.encoder import Encoder
    from vitrine.modeling.encoder.service import Client


def available() -> bool:
    if not settings.VITRINE_ENCODER:
        return False
    from vitrine.modeling import encoder

    return encoder.available(settings.VITRINE_ENCODER)


def version() -> str:
    return _version(settings.VITRINE_ENCODER)


def load() -> "Encoder":
    """The model itself, for a worker that encodes the collection."""
    from vitrine.modeling.encoder import EncoderError

    try:
        return _load(settings.VITRINE_ENCODER)
    except EncoderError as error:
        raise work.Failure(str(error)) from error


def client(trained: ModelVersion, *, wait: bool = False) -> "Client | None":
    """The way to this host's encoder process, or None unless its vectors are comparable with the version's.

    With `wait`, a request waits for the model to load instead of timing out.
    """
    if not (trained.uses_encoder and available() and trained.methods["encoding"].split("/")[1] == version()):
        return None
    return _client(settings.VITRINE_ENCODER, wait)


@cache
def _version(name: str) -> str:
    from vitrine.modeling import encoder

    return encoder.version(name)


@cache
def _load(name: str) -> "Encoder":
    from vitrine.modeling.encoder import Encoder

    return Encoder(name)


@cache
def _client(name: str, wait: bool) -> "Client":
    from vitrine.modeling.encoder.service import Client

    return Client(name, settings.VITRINE_HOME, wait=wait)
