"""The three columns that tie a row to the raw reply or file that it came from."""

from schemas.tables.table import Field

PROVENANCE = (
    Field("raw_id", "label", "SHA-256 of the raw reply or file, which the raw store keeps."),
    Field("raw_path", "label", "JSON pointer to the list that holds the row, or a sheet's name, or empty."),
    Field("raw_row", "int", "Index in that JSON list from 0; in a file, its line or Parquet row from 1."),
)
