"""Tables of the research desk."""

from schemas.tables.provenance import PROVENANCE
from schemas.tables.table import Field, Table

BACKDROP = Table(
    "backdrop",
    "Index closes and economic series that were known at the cutoff.",
    (
        Field("series", "label", "The index's or the series' name."),
        Field("kind", "label", "`index` or `macro`."),
        Field("date", "date", "The trading day, or the last day of the period."),
        Field("known_on", "date", "The day from which the value counts as known."),
        Field("value", "float", "The close, or the figure."),
        *PROVENANCE,
    ),
    key=("kind", "series", "date"),
)
