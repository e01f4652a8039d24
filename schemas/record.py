"""The base of every record that is stored or passed between layers."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from schemas.errors import InputError, IntegrityError
from schemas.hashing import canonical_json, digest


class Record(BaseModel):
    """Immutable and closed: an unknown field is an error, never dropped in silence."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True, validate_default=True
    )

    def to_bytes(self) -> bytes:
        return canonical_json(self.model_dump(mode="json"))

    def digest(self) -> str:
        return digest(self.model_dump(mode="json"))

    @classmethod
    def from_stored(cls, data: bytes, what: str) -> Self:
        """Read a record back from a store. `what` names it in the error."""
        try:
            return cls.model_validate_json(data)
        except ValidationError as error:
            problems = error.errors()
            if any(
                problem["loc"] == ("format",) and problem["type"] == "literal_error" for problem in problems
            ):
                raise InputError(
                    f"{what} has a format that this release does not know. Upgrade it."
                ) from None
            raise IntegrityError(
                f"{what} is damaged ({problems[0]['msg']}). Restore it or run again."
            ) from None
