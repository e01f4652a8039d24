"""The offline analyst and auditor: rules in place of a model, behind the same door, tickets and checks.

They run in the sealed model process, so they read the call's brief alone, and import only the standard
library and the column registry.
"""

import json
from collections.abc import Callable
from typing import Any

from resources.models.offline import themes
from resources.models.offline.analyst import analyse
from resources.models.offline.auditor import audit


def _batch(brief: dict[str, Any]) -> dict[str, Any]:
    """Many briefs on one ticket, for a backtest."""
    return {"replies": [ROLES[one["role"]](one) for one in brief["briefs"]]}


ROLES: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "analyst": analyse,
    "auditor": audit,
    "batch": _batch,
    "theme_search": themes.propose,
    "theme_rating": themes.rate,
    "theme_attack": themes.attack,
    "theme_repeat": themes.compare,
}


def answer(call: dict[str, Any]) -> str:
    """The reply that a model would give to `call`, as JSON text."""
    brief = call["brief"]
    return json.dumps(ROLES[brief["role"]](brief), ensure_ascii=False)
