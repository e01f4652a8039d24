"""The dashboard's pages. A module here with `TITLE`, `ORDER` and `render(home)` appears in the top bar."""
