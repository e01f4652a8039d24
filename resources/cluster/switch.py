"""Whether a home belongs to a cluster."""

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING

from resources.tabular.documents import read_settings, read_text
from schemas.errors import InputError

if TYPE_CHECKING:
    from resources.cluster.servers import Cluster

SWITCH = "cluster"


def cluster_of(settings_file: Path) -> "Cluster | None":
    # A slip elsewhere in the file must not stop commands that only read results.
    if not settings_file.is_file() or SWITCH not in read_text(settings_file):
        return None
    switch = read_settings(settings_file).get(SWITCH, False)
    if not isinstance(switch, bool):
        raise InputError(
            f"{SWITCH} in {settings_file} must be true or false, on a line above every [section]."
        )
    if not switch:
        return None
    if not all(map(importlib.util.find_spec, ("boto3", "dagster_celery", "dagster_postgres", "redis"))):
        raise InputError(
            f"{settings_file} has {SWITCH} = true, but the packages for it are not installed. "
            'In the checkout, run: pip install ".[cluster]"'
        )
    from resources.cluster.servers import Cluster

    return Cluster.from_environment()
