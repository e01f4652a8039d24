"""The weekly digest, as plain text that a channel then formats and splits."""

import datetime as dt

from schemas.hashing import digest
from schemas.record import Record


class Section(Record):
    heading: str
    lines: tuple[str, ...]


class Digest(Record):
    date: dt.date
    run_id: str | None
    """None when the run failed before it was recorded."""
    sections: tuple[Section, ...]
    """The first one's heading is the title."""
    footer: str = ""
    """What differs between a run and its rerun, such as the cost."""

    @property
    def key(self) -> str:
        """The same for a rerun that has nothing new to say."""
        return digest(self.model_dump(mode="json", include={"date", "sections"}))

    def as_text(self) -> str:
        blocks = ["\n".join((section.heading, *section.lines)) for section in self.sections]
        return "\n\n".join(filter(None, (*blocks, self.footer)))
