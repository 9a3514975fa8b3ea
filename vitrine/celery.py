"""The Celery application. Its messages only wake workers: what there is to do is in the database."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "vitrine.settings")
# Django's checks import every view, which a worker has no use for.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("vitrine", include=["vitrine.jobs.worker"])
app.conf.update(
    broker_url=settings.REDIS_URL or f"sqla+sqlite:///{settings.EMBEDDED_BROKER}",
    # Senders give up at once when the broker is down, and workers never give up.
    broker_transport_options=(
        {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 5} if settings.REDIS_URL else {}
    ),
    broker_connection_max_retries=None,
    task_publish_retry=False,
    task_default_queue="default",
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_redirect_stdouts=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
)
