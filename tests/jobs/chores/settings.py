from vitrine.settings import *  # noqa: F403
from vitrine.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.jobs.chores"]
