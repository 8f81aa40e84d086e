"""One line of answer for each line of request."""

import json
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from undercroft.api import Library
from undercroft.core.problems import RequestError
from undercroft.game.answers import Json, answer, refusal

MAX_LINE_BYTES = 1 << 20


def serve_pipe(library: Library, requests: BinaryIO, answers: BinaryIO) -> None:
    """Answers each line of `requests`, until they end."""
    while line := requests.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = requests.readline(MAX_LINE_BYTES)
            write_line(answers, refusal(RequestError("too-large", "A request may have 1 MiB.")))
        else:
            write_line(answers, answer(library, line))


def write_line(stream: BinaryIO, document: Json) -> None:
    """Writes one line of JSON in ASCII, which no game engine's text reader can mistake for another encoding."""
    stream.write(json.dumps(document, separators=(",", ":")).encode() + b"\n")
    stream.flush()


def requests_from(path: Path | None) -> AbstractContextManager[BinaryIO]:
    try:
        return path.open("rb") if path else nullcontext(sys.stdin.buffer)
    except OSError as error:
        raise RequestError("unknown-file", f"{path} cannot be read: {error.strerror}.") from None
