"""Blobs in an S3-compatible bucket."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from schemas.errors import ServiceError

_UNFINISHED = "tmp/unfinished"
"""S3 cannot rename a folder. A marker here hides one from listings until all its files are written."""


class S3Blobs:
    def __init__(self, url: str, key_id: str, secret: str) -> None:
        parts = urlsplit(url)
        self._bucket, _, prefix = parts.path.strip("/").partition("/")
        self._prefix = f"{prefix}/" if prefix else ""
        # The address and keys are always given, so boto3 never looks for either elsewhere.
        self._client = boto3.Session(key_id, secret, os.environ.get("AWS_SESSION_TOKEN")).client(
            "s3",
            endpoint_url=f"{parts.scheme}://{parts.netloc}",
            region_name=os.environ.get("AWS_REGION") or "us-east-1",
            config=Config(
                s3={"addressing_style": "path"},
                connect_timeout=10,
                max_pool_connections=32,
                retries={"mode": "standard"},
                defaults_mode="standard",
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        )

    def get(self, key: str) -> bytes | None:
        with self._reaching():
            try:
                return bytes(self._client.get_object(**self._place(key))["Body"].read())
            except self._client.exceptions.NoSuchKey:
                return None

    def exists(self, key: str) -> bool:
        if self._has_file(key):
            return True
        return any(self.walk(key)) and not self._has_file(f"{_UNFINISHED}/{key.rstrip('/')}")

    def put(self, key: str, data: bytes) -> None:
        with self._reaching():
            self._client.put_object(**self._place(key), Body=data)

    def put_folder(self, key: str, files: Mapping[str, bytes]) -> None:
        if self.exists(key):
            return
        self.put(f"{_UNFINISHED}/{key}", b"")
        for name, data in files.items():
            self.put(f"{key}/{name}", data)
        self._delete_file(f"{_UNFINISHED}/{key}")

    def names(self, key: str) -> list[str]:
        names = self._names(key)
        folders = {name for name, is_folder in names.items() if is_folder}
        markers = self._names(f"{_UNFINISHED}/{key}") if folders else {}
        return sorted(name for name in names if markers.get(name) is not False)

    def walk(self, key: str) -> Iterator[tuple[str, int]]:
        for page in self._pages(key):
            for file in page.get("Contents", ()):
                if not file["Key"].endswith("/"):
                    yield file["Key"].removeprefix(self._prefix), file["Size"]

    def delete(self, key: str) -> None:
        key = key.rstrip("/")
        if not (inside := [name for name, _ in self.walk(key)]):
            self._delete_file(key)
            return
        self.put(f"{_UNFINISHED}/{key}", b"")
        for name in inside:
            self._delete_file(name)
        # Some servers keep an emptied folder, and would go on listing it.
        folders = {f"{folder}/" for name in inside for folder in PurePosixPath(name).parents}
        for folder in sorted((each for each in folders if each.startswith(f"{key}/")), reverse=True):
            self._delete_file(folder)
        self._delete_file(f"{_UNFINISHED}/{key}")

    def location(self, key: str) -> str:
        return f"s3://{self._bucket}/{self._prefix}{key}"

    def _names(self, key: str) -> dict[str, bool]:
        """What lies directly in a folder, and whether each is a folder."""
        names: dict[str, bool] = {}
        for page in self._pages(key, Delimiter="/"):
            names |= {each["Prefix"].split("/")[-2]: True for each in page.get("CommonPrefixes", ())}
            names |= {each["Key"].split("/")[-1]: False for each in page.get("Contents", ())}
        return {name: is_folder for name, is_folder in names.items() if name}

    def _pages(self, key: str, **options: str) -> Iterator[dict[str, Any]]:
        prefix = self._prefix + (f"{key.rstrip('/')}/" if key else "")
        with self._reaching():
            yield from self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=prefix, **options
            )

    def _has_file(self, key: str) -> bool:
        with self._reaching():
            try:
                self._client.head_object(**self._place(key))
            except ClientError as error:
                if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                    return False
                raise
        return True

    def _delete_file(self, key: str) -> None:
        with self._reaching():
            self._client.delete_object(**self._place(key))

    def _place(self, key: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + key}

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (BotoCoreError, ClientError) as error:
            cause = (
                error.response["Error"].get("Code")
                if isinstance(error, ClientError)
                else type(error).__name__
            )
            raise ServiceError(
                f"The cluster's S3 storage failed ({cause}). Check that the server is up and has the bucket "
                f"{self._bucket}, then STOCKPICKER_S3_URL and the AWS keys."
            ) from None
