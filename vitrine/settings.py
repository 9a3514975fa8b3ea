"""Every setting comes from the environment; docs/settings.md lists them."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured

from vitrine import home, logs

PACKAGE = Path(__file__).resolve().parent


def text(name: str, default: str = "") -> str:
    """An empty variable counts as unset, as that is how Compose passes one that has no value."""
    return os.environ.get(name, "").strip() or default


def matching(name: str, default: str, pattern: str, expected: str) -> str:
    value = text(name, default)
    if value != default and not re.fullmatch(pattern, value):
        raise ImproperlyConfigured(f"{name} must be {expected}.")
    return value


def number(name: str, default: int) -> int:
    return int(matching(name, str(default), r"[0-9]{1,9}", "a whole number"))


VITRINE_HOME = home.prepared(text("VITRINE_HOME") or home.default())
VITRINE_ENCODER = text("VITRINE_ENCODER", "google/siglip2-base-patch16-224")
if VITRINE_ENCODER.lower() == "none":
    VITRINE_ENCODER = ""
VITRINE_SAMPLE_URL = text("VITRINE_SAMPLE_URL", "https://openaccess-api.clevelandart.org/api/artworks/")
VITRINE_FETCH_WORDNET = bool(number("VITRINE_FETCH_WORDNET", 1))
VITRINE_MUSEUM_NAME = text("VITRINE_MUSEUM_NAME", "Vitrine")
VITRINE_MUSEUM_LOGO = text("VITRINE_MUSEUM_LOGO")
VITRINE_MUSEUM_ACCENT = matching("VITRINE_MUSEUM_ACCENT", "", r"#[0-9a-fA-F]{6}", "a colour such as #8a2b1d")
VITRINE_URL = matching(
    "VITRINE_URL", "", r"https?://[\w.-]+(:[0-9]+)?/?", "an address with no path, such as https://art.example.org"
).rstrip("/")
HTTPS = VITRINE_URL.startswith("https://")
VITRINE_BIND = matching("VITRINE_BIND", "127.0.0.1:8000", r"([\w.-]+|\[[0-9a-f:]+\]):[0-9]+", "a host and a port")
VITRINE_PROXIES = number("VITRINE_PROXIES", 1 if HTTPS else 0)
VITRINE_REQUESTS_PER_MINUTE = number("VITRINE_REQUESTS_PER_MINUTE", 3000)
VITRINE_LEASE_SECONDS = max(2, number("VITRINE_LEASE_SECONDS", 60))
VITRINE_SHARED_EM_WORKS = number("VITRINE_SHARED_EM_WORKS", 100_000)
VITRINE_LOG_LEVEL = matching("VITRINE_LOG_LEVEL", "INFO", "DEBUG|WARNING|ERROR", "DEBUG, INFO, WARNING or ERROR")
# Tests turn this on, because other processes can't see into a test's transaction.
VITRINE_JOBS_IN_PROCESS = False

SECRET_KEY = text("VITRINE_SECRET_KEY") or home.secret_key(VITRINE_HOME)
DEBUG = bool(number("VITRINE_DEBUG", 0))

DATABASE_URL = matching("DATABASE_URL", "", r"(postgres(ql)?|sqlite)://.*", "a postgres:// or sqlite:// address")
database: dict[str, Any] = (
    environ.Env.db_url_config(DATABASE_URL)
    if DATABASE_URL
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": VITRINE_HOME / "vitrine.sqlite3"}
)
if database["ENGINE"].endswith("sqlite3"):
    # A deferred transaction that starts to write while another is writing fails at once; an immediate one waits.
    database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=67108864",
    }
else:
    database["OPTIONS"] = {"connect_timeout": 5, **database.get("OPTIONS", {})}
DATABASES = {"default": {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True, **database}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = matching("REDIS_URL", "", r"rediss?://.*", "a redis:// or rediss:// address")
EMBEDDED_BROKER = VITRINE_HOME / "broker.sqlite3"

INSTALLED_APPS = [
    "vitrine.site",
    "vitrine.desk",
    "vitrine.api",
    "vitrine.operations",
    "vitrine.search",
    "vitrine.modeling",
    "vitrine.collection",
    "vitrine.jobs",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.sitemaps",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "django_htmx",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "vitrine.security.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "vitrine.limits.LimitsMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "vitrine.urls"
WSGI_APPLICATION = "vitrine.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
# Served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else 600

LANGUAGE_CODE = matching("VITRINE_LANGUAGE", "en", r"[a-z]{2,3}(-[A-Za-z]+)?", "a language code such as fr").lower()
LOCALE_PATHS = [VITRINE_HOME / "locale", PACKAGE / "locale"]
TIME_ZONE = text("VITRINE_TIME_ZONE", "UTC")
try:
    ZoneInfo(TIME_ZONE)
except (KeyError, ValueError, OSError) as error:
    raise ImproperlyConfigured("VITRINE_TIME_ZONE must be a name such as Europe/Paris.") from error

LOGIN_URL = "desk:sign_in"
LOGIN_REDIRECT_URL = "/desk/"
LOGOUT_REDIRECT_URL = "/"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25  # hours
# By name and address together, so that nobody can lock a curator out from elsewhere, nor one curator a whole office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_CLIENT_IP_CALLABLE = "vitrine.security.client_address"
AXES_LOCKOUT_TEMPLATE = "desk/locked_out.html"
AXES_VERBOSE = False

# Other sites may read the open interfaces, but never with a visitor's cookies.
CORS_ALLOW_ALL_ORIGINS = True
CORS_URLS_REGEX = r"^/(api|iiif|images)/"

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if VITRINE_URL:
    ALLOWED_HOSTS.append(urlsplit(VITRINE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [VITRINE_URL]
if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Whether HSTS binds the museum's other subdomains is not this site's decision.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
elif not VITRINE_URL:
    # A site that answers only on loopback has no TLS to insist on.
    SILENCED_SYSTEM_CHECKS = ["security.W004", "security.W008", "security.W012", "security.W016"]

# Commands keep standard output for their results. Servers call vitrine.logs.to_standard_output().
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"brief": {"()": lambda: logs.without_needless_traceback}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["brief"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}, "django.request": {"level": "ERROR"}},
}
