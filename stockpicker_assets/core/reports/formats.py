"""The file formats of a report. Each renderer loads its libraries only when it is asked for."""

from schemas.errors import InputError
from stockpicker_assets.core.reports.blocks import Report

MEDIA_TYPES = {"html": "text/html", "pdf": "application/pdf", "md": "text/markdown"}


def render(report: Report, kind: str) -> bytes:
    if kind == "html":
        from stockpicker_assets.core.reports.html import to_html

        return to_html(report).encode()
    if kind == "pdf":
        from stockpicker_assets.core.reports.pdf import to_pdf

        return to_pdf(report)
    if kind == "md":
        from stockpicker_assets.core.reports.markdown import to_markdown

        return to_markdown(report).encode()
    raise InputError(f"{kind!r} is not a report format. Choose one of: {', '.join(MEDIA_TYPES)}.")
