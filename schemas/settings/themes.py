"""What the theme screener reads, and when it promotes a theme."""

from schemas.record import Record


class ThemeSettings(Record):
    pass
