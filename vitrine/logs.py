"""Where servers log, and how much."""

import logging
import sys

from django.conf import settings


def without_needless_traceback(record: logging.LogRecord) -> bool:
    """Scanners send a wrong Host header all day. A line says enough, and shows an admin who left VITRINE_URL out."""
    if record.name == "django.security.DisallowedHost":
        record.msg, record.args = (
            record.getMessage().partition(" You may")[0] + " VITRINE_URL sets the site's name.",
            (),
        )
    if record.name.startswith("django.security."):
        record.exc_info = None
    return True


def to_standard_output() -> None:
    for handler in logging.getLogger().handlers:
        if isinstance(handler, logging.StreamHandler) and handler.name == "console":
            handler.setStream(sys.stdout)
    logging.getLogger("vitrine").setLevel(settings.VITRINE_LOG_LEVEL)
