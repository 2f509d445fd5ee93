"""Django's and Celery's settings. What differs between sites comes from `environment`."""

import hashlib
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from csp.constants import NONCE, NONE, SELF, UNSAFE_INLINE

from .environment import SQLITE_FILE, open_data_folder, read_environment

_environment = read_environment()
_package = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside the package.
BASE_DIR = _package if (_package / "templates").is_dir() else _package.parent

# Evosite's own

DATA_DIR = _environment.evosite_data.expanduser().resolve()
SITE_URL = _environment.evosite_url
ALLOW_HTTP = _environment.evosite_allow_http
OPEN_SIGNUP = _environment.evosite_open_signup
QUEUE_LIMIT_HOURS = _environment.evosite_queue_limit_hours
LEASE = timedelta(seconds=_environment.evosite_lease_seconds)

# Security

DEBUG = False
_stored_key = open_data_folder(DATA_DIR, uses_sqlite=not _environment.database_url)
SECRET_KEY = _environment.evosite_secret_key or _stored_key
# Browsers keep cookies by host and not by port, so two sites on one computer need their own names.
_identity = _environment.evosite_secret_key or f"{_stored_key} {DATA_DIR}"
_site = hashlib.sha256(_identity.encode()).hexdigest()[:8]
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = f"sessionid-{_site}", f"csrftoken-{_site}"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
elif ALLOW_HTTP:
    ALLOWED_HOSTS = ["*"]
if SITE_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
# They ask for HSTS on subdomains and for preloading, which would bind hosts that are not ours.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CSRF_FAILURE_VIEW = "experiments_app.guards.submissions.held.csrf_failure"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "script-src": [SELF, NONCE],
        "style-src": [SELF, UNSAFE_INLINE],  # Plotly styles its charts inline
        "img-src": [SELF, "data:", "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
PASSWORD_RESET_TIMEOUT = 24 * 3600
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "experiments_app.guards.sign_in.AnyCaseBackend",
]
# By name and address together: a whole class may share one address, behind a proxy or a NAT.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "experiments_app.guards.sign_in.lockout_name"
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "held"]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

# The site

INSTALLED_APPS = [
    "evosite",
    "experiments_app",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "csp",
    "ninja",  # for the scripts of the API's documentation
    "servestatic",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "experiments_app.guards.submissions.once.OncePerForm",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "experiments_app.guards.refusals.WordRefusals",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "experiments_app.guards.submissions.held.HoldForms",
]
ROOT_URLCONF = "evosite.urls"
ASGI_APPLICATION = "evosite.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["experiments_app.templatetags.evosite", "django.templatetags.static"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
SERVESTATIC_USE_FINDERS = True
# A form has up to a hundred conditions, each with its own settings.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 10_000_000
TIME_ZONE = "UTC"
USE_I18N = False

# The database

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database: Any
if _environment.database_url:
    _database = dj_database_url.parse(_environment.database_url, conn_health_checks=True)
    _database["OPTIONS"] = {
        "pool": {"min_size": 1, "max_size": 8, "timeout": 10},
        "connect_timeout": 5,
        # Without these, a connection cut by the network would hang for a quarter of an hour.
        "tcp_user_timeout": 20_000,
        "keepalives_idle": 10,
        # A frozen worker must not keep an experiment's row locked.
        "options": "-c idle_in_transaction_session_timeout=10s",
        **_database.get("OPTIONS", {}),
    }
else:
    _database = {
        "ENGINE": "evosite.sqlite",
        "NAME": DATA_DIR / SQLITE_FILE,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            # A deferred transaction that reads and then writes fails instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
DATABASES = {"default": _database}

# The queue. Messages only wake workers, so they may be lost or doubled.

if _environment.broker_url:
    CELERY_BROKER_URL = _environment.broker_url
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {
        "socket_timeout": 5,
        "socket_connect_timeout": 2,
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost//"
    CELERY_BROKER_TRANSPORT = "evosite.transport:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "polling_interval": 0.05,
        "data_folder_in": str(DATA_DIR / "queue"),
        "control_folder": str(DATA_DIR / "queue"),
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_DEFAULT_QUEUE = "evosite"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "evosite.logs.MaskingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s[%(process)d]: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "evosite": {"level": "INFO"},
        "experiments_app": {"level": "INFO"},
        "django.request": {"level": "ERROR"},  # it warns of every 404
    },
}
