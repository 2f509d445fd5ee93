"""What an administrator sets: environment variables, and the data folder."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path
from pydantic import Field, field_validator

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.settings import StrictModel

SQLITE_FILE = "evosite.sqlite3"


def _usual_data_folder() -> Path:
    try:
        return user_data_path("evosite", appauthor=False).expanduser()
    except RuntimeError:
        raise ImproperlyConfigured(
            "this account has no home. Name a folder for data in EVOSITE_DATA."
        ) from None


class Environment(StrictModel):
    """Each field is the variable of the same name in capitals."""

    evosite_data: Path = Field(
        default_factory=_usual_data_folder,
        description="The folder for the database, the queue and the secret key.",
    )
    database_url: str = Field("", description="PostgreSQL, in place of SQLite.")
    broker_url: str = Field("", description="Redis, in place of the queue in the data folder.")
    evosite_url: str = Field("", description="The address at which people reach the site.")
    evosite_allow_http: bool = Field(False, description="Serve beyond loopback without HTTPS.")
    evosite_secret_key: str = Field("", description="For web processes that share no disk.")
    evosite_open_signup: bool = Field(False, description="Let anyone create an account.")
    evosite_queue_limit_hours: float = Field(
        0, ge=0, description="The CPU-hours of work that one user may have queued; 0 is no limit."
    )
    evosite_lease_seconds: float = Field(
        15, ge=1, description="How long a silent worker keeps its job."
    )

    @field_validator("evosite_url")
    @classmethod
    def _is_origin(cls, url: str) -> str:
        parts = urlsplit(url)
        if url and (parts.scheme not in {"http", "https"} or not parts.hostname):
            raise ValueError("should look like https://evosite.example.org")
        if parts.path.strip("/"):
            raise ValueError("should have no path, since Evosite serves from the root of a host")
        # As browsers write an origin.
        usual_port = ":443" if parts.scheme == "https" else ":80"
        return url and f"{parts.scheme}://{parts.netloc.lower().removesuffix(usual_port)}"

    @field_validator("broker_url")
    @classmethod
    def _is_redis(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in {"redis", "rediss"}:
            raise ValueError("should look like redis://:password@host:6379/0")
        if parts.scheme == "redis":
            return url
        # Unless it is told to, Celery would check neither the certificate nor the name on it.
        options = dict(parse_qsl(parts.query))
        demand = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
        if demand not in {"required", "optional", "none"}:  # which Celery would take as "none"
            raise ValueError("should have ssl_cert_reqs=required or ssl_cert_reqs=none")
        options["ssl_cert_reqs"] = demand
        options.setdefault("ssl_check_hostname", "false" if demand == "none" else "true")
        return parts._replace(query=urlencode(options)).geturl()

    @field_validator("database_url")
    @classmethod
    def _is_postgres(cls, url: str) -> str:
        with suppress(dj_database_url.ParseError, dj_database_url.UnknownSchemeError):
            if dj_database_url.parse(url)["ENGINE"].endswith("postgresql"):
                return url
        raise ValueError(
            "should look like postgres://user:password@host/database, "
            "with any punctuation in the password percent-encoded"
        )


def read_environment() -> Environment:
    values = {key: os.environ.get(key.upper()) for key in Environment.model_fields}
    try:
        return Environment.parse({key: value for key, value in values.items() if value})
    except InputError as error:
        causes = (f"{str(path[0]).upper()} {message}" for path, message in error.problems)
        raise ImproperlyConfigured("; ".join(causes)) from None


def open_data_folder(folder: Path, uses_sqlite: bool) -> str:
    """Create the folder, readable by its owner alone, and return the secret key kept in it."""
    key_file = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if uses_sqlite:
            # The folder may be an older, open one. SQLite gives its journals this file's mode.
            (folder / SQLITE_FILE).touch(mode=0o600)
        with FileLock(folder / "secret-key.lock"):
            if not key_file.exists() or not key_file.read_text():
                key_file.touch(mode=0o600)
                key_file.write_text(secrets.token_urlsafe(50))
            return key_file.read_text()
    except OSError as error:
        raise ImproperlyConfigured(
            f"cannot use {folder} for data: {error.strerror}. Name another folder in EVOSITE_DATA."
        ) from None
