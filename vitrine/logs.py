"""Where servers log."""

import logging
import sys

from django.conf import settings


def to_standard_output() -> None:
    for handler in logging.getLogger().handlers:
        if isinstance(handler, logging.StreamHandler) and handler.name == "console":
            handler.setStream(sys.stdout)
    logging.getLogger("vitrine").setLevel(settings.VITRINE_LOG_LEVEL)
