"""Reading a run's dossier back."""

import orjson

from resources.stores.runs import Run
from schemas.dossier import JSON_DOCUMENT, Dossier, Published
from schemas.errors import InputError, IntegrityError
from schemas.hashing import digest


def load_dossier(run: Run) -> Published:
    stored = run.document(JSON_DOCUMENT)
    if stored is None:
        raise InputError(
            f"Run {run.id} has no dossier, because it did not finish. `stockpicker run` makes one."
        )
    dossier = Published.from_stored(stored, f"The dossier of run {run.id}")
    # Hashed as stored, so that it still matches after a later release adds a field with a default.
    body = {name: value for name, value in orjson.loads(stored).items() if name in Dossier.model_fields}
    if digest(body) != dossier.receipt.body:
        raise IntegrityError(
            f"The dossier of run {run.id} was edited: it no longer matches its receipt. "
            f"Restore {run.location(JSON_DOCUMENT)}, or run that date again."
        )
    return dossier
