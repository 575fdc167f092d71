"""One set of settings for a laptop and for a team. docs/deployment.md lists the environment variables."""

import gc
import os
from datetime import timedelta
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
import django_stubs_ext

from cognateweb.data_folder import data_folder, local_database, secret_key

django_stubs_ext.monkeypatch()
gc.set_threshold(50_000)  # a page or job may build a whole wordlist, which would set off collections by the hundred

PACKAGE = Path(__file__).resolve().parent
# A wheel holds templates and static files inside the package; a checkout, beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_FOLDER = data_folder()
if not os.access(PACKAGE, os.W_OK):
    # Numba would try the home folder next, which a service's account may lack.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(DATA_FOLDER / "kernels"))

SECRET_KEY = os.environ.get("COGNATEWEB_SECRET_KEY") or secret_key(DATA_FOLDER)
DEBUG = os.environ.get("COGNATEWEB_DEBUG") == "1"

SITE_URL = os.environ.get("COGNATEWEB_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
proxies = os.environ.get("COGNATEWEB_PROXIES", "")
if SITE_URL.startswith("https:"):
    # There is a proxy, then. Docker shows one on this machine under a private address.
    proxies = proxies or "127.0.0.0/8, ::1, 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, fc00::/7"
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600  # for this host only: the names below it may be other people's
PROXIES = [ip_network(proxy, strict=False) for proxy in proxies.replace(",", " ").split()]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular_sidecar",
    "annotation.accounts",
    "annotation.access",
    "annotation.wordlists",
    "annotation.jobs",
    "annotation.history",
    "annotation.detection",
    "annotation.review",
    "annotation.archive",
    "annotation.exchange",
    "annotation.teams",
    "annotation.trees",
    "annotation.api",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "cognateweb.middleware.page_headers",
    "cognateweb.middleware.size_limit",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "cognateweb.middleware.LoginMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "cognateweb.middleware.local_time",
    "cognateweb.middleware.redirect_whole_page",
    "cognateweb.once.acting_once",
    "cognateweb.middleware.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "cognateweb.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "annotation.tags"],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # no collectstatic step to forget

if database_url := os.environ.get("DATABASE_URL"):
    database: dict[str, Any] = dict(dj_database_url.parse(database_url))
else:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": local_database(DATA_FOLDER)}
if database["ENGINE"].endswith("sqlite3"):
    database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000;"
            "PRAGMA journal_size_limit=64000000"  # or the log stays as large as the largest import made it
        ),
    }
else:
    # Left alone, psycopg waits over two minutes for a server that is gone, and the kernel two hours.
    patience = {"connect_timeout": 5, "keepalives_idle": 15, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
    # Postgres's own cost is that of a spinning disk, at which it reads a whole table to find one concept's rows.
    planning = {"options": "-c random_page_cost=1.1", "prepare_threshold": 0}  # only annotation.prepared prepares
    database["OPTIONS"] = patience | planning | database.get("OPTIONS", {})
DATABASES = {"default": database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LOCAL_BROKER = DATA_FOLDER / "queue.sqlite3"
CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or f"sqla+sqlite:///{LOCAL_BROKER}"
# The Job row is the truth and a message only a nudge: an idle worker finds whatever the broker loses.
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
# No limit: the solo pool reads one message at a time anyway, and kombu never frees a place whose ack has failed.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # no task of ours is affected; unset, it warns
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
if CELERY_BROKER_URL.startswith("redis"):
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 3, "socket_timeout": 10, "socket_keepalive": True}
JOB_LEASE_SECONDS = float(os.environ.get("COGNATEWEB_LEASE") or 16)
WORKER_PULSE = DATA_FOLDER / "worker-pulse"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = ["username"]  # the handler counts by address, which axes would clear at any login
AXES_HANDLER = "annotation.accounts.throttle.LoginLimits"
AXES_CLIENT_IP_CALLABLE = "annotation.accounts.throttle.client_address"
AXES_USERNAME_CALLABLE = "annotation.accounts.throttle.counted_as"
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = False
# These ask for axes's own count by address, for HSTS on all subdomains, and for its preloading.
SILENCED_SYSTEM_CHECKS = ["axes.W006", "security.W005", "security.W021"]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
# Cookies ignore ports, so the usual names would clash with other sites on this machine.
SESSION_COOKIE_NAME = "cognateweb_session"
CSRF_COOKIE_NAME = "cognateweb_csrf"
CSRF_FAILURE_VIEW = "cognateweb.middleware.stale_form"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # a form may name every concept or language

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["annotation.api.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "annotation.api.media.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["annotation.api.media.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "annotation.api.media.AlwaysJSON",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "annotation.api.schema.OperationSchema",
    "DEFAULT_THROTTLE_RATES": {"requests": "20000/minute", "jobs": "3000/hour"},  # for each user
    "EXCEPTION_HANDLER": "annotation.api.errors.error_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "cognateweb",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "DESCRIPTION": "Make a token in [your account](/account/), and send `Authorization: Token KEY`.",
    "COMPONENT_SPLIT_PATCH": False,  # a PATCH too must name the version that it saw
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
}

smtp = urlsplit(os.environ.get("COGNATEWEB_SMTP_URL", ""))
EMAIL_BACKEND = "annotation.accounts.mail.RehearsingBackend"
EMAIL_HOST = smtp.hostname or ""  # without one, an admin hands out reset links
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(smtp.username or ""), unquote(smtp.password or "")
EMAIL_USE_SSL = smtp.scheme == "smtps"
EMAIL_USE_TLS = bool(EMAIL_HOST_USER) and not EMAIL_USE_SSL  # a password never travels in the clear
EMAIL_PORT = smtp.port or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = (
    os.environ.get("COGNATEWEB_MAIL_FROM") or f"cognateweb@{urlsplit(SITE_URL).hostname or 'localhost'}"
)

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "cognateweb.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "gunicorn.access": {"level": "ERROR"},
        "gunicorn.error": {"level": "WARNING", "handlers": ["stderr"], "propagate": False},
    },
}
