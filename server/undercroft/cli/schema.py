import json
from typing import Annotated, Literal

import typer

from undercroft.cli.console import emit


def schema(
    kind: Annotated[str, typer.Argument(help="A kind of file, such as encounter, or level.")],
    _form: Annotated[Literal["json"], typer.Option("--format")] = "json",
) -> None:
    """Print the JSON Schema of a kind of file, or of the level."""
    from undercroft.formats.schemas import json_schema

    emit(json.dumps(json_schema(kind), indent=2, ensure_ascii=False).encode() + b"\n")
