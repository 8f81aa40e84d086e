"""The forms in which the command line and REST hand out a study's result."""

from collections.abc import Mapping
from typing import Any

from undercroft.formats.format import json_bytes
from undercroft.survey.output.spreadsheet import as_csv
from undercroft.survey.output.tables import as_text

MEDIA_TYPES = {"json": "application/json", "csv": "text/csv; charset=utf-8", "txt": "text/plain; charset=utf-8"}


def render(result: Mapping[str, Any], form: str) -> bytes:
    return as_csv(result) if form == "csv" else as_text(result) if form == "txt" else json_bytes(result) + b"\n"
