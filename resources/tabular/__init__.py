"""The one reader of users' files: tables, settings and JSON, as people and spreadsheets save them."""
