"""The three servers of a cluster. Their addresses may hold passwords, so they come from the environment."""

import os
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlsplit

from resources.cluster.database import Database
from resources.cluster.governance import PostgresJournals, PostgresLeases, PostgresLedger, PostgresRateLimiter
from resources.cluster.s3 import S3Blobs
from schemas.errors import InputError

POSTGRES_VARIABLE = "STOCKPICKER_POSTGRES_URL"
REDIS_VARIABLE = "STOCKPICKER_REDIS_URL"
S3_VARIABLE = "STOCKPICKER_S3_URL"


@dataclass(frozen=True)
class Cluster:
    postgres_url: str = field(repr=False)
    redis_url: str = field(repr=False)
    s3_url: str
    s3_keys: tuple[str, str] = field(repr=False)

    @classmethod
    def from_environment(cls) -> "Cluster":
        postgres = _url(
            POSTGRES_VARIABLE, "postgresql://user:password@host/database", ("postgresql", "postgres")
        )
        redis = _url(REDIS_VARIABLE, "redis://:password@host:6379/0", ("redis", "rediss"))
        s3 = _url(S3_VARIABLE, "https://host/bucket", ("http", "https"))
        if not urlsplit(s3).path.strip("/") or "@" in s3:
            raise InputError(f"{S3_VARIABLE} must name a bucket and hold no password: https://host/bucket.")
        keys = (
            _required("AWS_ACCESS_KEY_ID", "the key's ID"),
            _required("AWS_SECRET_ACCESS_KEY", "its secret"),
        )
        # dagster-postgres brings psycopg2, while SQLAlchemy takes a bare scheme to mean psycopg 3.
        return cls(f"postgresql+psycopg2://{postgres.partition('://')[2]}", redis, s3, keys)

    @property
    def database(self) -> Database:
        return _database(self.postgres_url, os.getpid())

    @property
    def blobs(self) -> S3Blobs:
        return _blobs(self.s3_url, self.s3_keys, os.getpid())

    @property
    def ledger(self) -> PostgresLedger:
        return PostgresLedger(self.database)

    @property
    def leases(self) -> PostgresLeases:
        return PostgresLeases(self.database, self.ledger)

    @property
    def journals(self) -> PostgresJournals:
        return PostgresJournals(self.database)

    @property
    def rate_limiter(self) -> PostgresRateLimiter:
        return PostgresRateLimiter(self.database)


# Connections are shared by the threads of a process, and never with a forked one.
@cache
def _database(url: str, _process: int) -> Database:
    return Database(url)


@cache
def _blobs(url: str, keys: tuple[str, str], _process: int) -> S3Blobs:
    return S3Blobs(url, *keys)


def _required(variable: str, what: str) -> str:
    if value := os.environ.get(variable, "").strip():
        return value
    raise InputError(f"This home has cluster = true, but {variable} is not set. Set it to {what}.")


def _url(variable: str, example: str, schemes: tuple[str, ...]) -> str:
    url = _required(variable, f"an address like {example}")
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme.partition("+")[0] in schemes and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise InputError(f"{variable} is not an address like {example}. Correct it.")
    return url
