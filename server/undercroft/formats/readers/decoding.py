"""Turns a foreign file's bytes into text, JSON and checked models."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from undercroft.formats.cp437 import CP437
from undercroft.formats.readers.limits import MAX_NODES, FileFault, require_at_most, too_large
from undercroft.library.source import encoding_of

_UNPRINTED = bytes(code for code in range(32) if code not in b"\t\n\r")
_PICTURED = {code: CP437[code] for code in (*_UNPRINTED, 127)}


class Foreign(BaseModel):
    """The keys of another tool's record that are read. Numbers may come as text, as they do in XML."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)


Record = TypeVar("Record", bound=Foreign)


def checked(model: type[Record], data: object, what: str) -> Record:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:80]
        if first["type"] == "missing":
            raise FileFault(f"{what} has no `{where}`") from None
        raise FileFault(f"{what} is damaged at `{where}`: {first['msg'].partition(' or instance')[0]}") from None


def decoded(raw: bytes) -> tuple[str, str]:
    """Gives the text with `\\n` line ends, and the name of its encoding."""
    encoding = encoding_of(raw)
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        is_cut_utf8 = error.reason == "unexpected end of data" and not raw[: error.start].isascii()
        if encoding in ("utf-8-sig", "utf-16", "utf-32") or is_cut_utf8:
            raise FileFault(f"its {encoding.upper().removesuffix('-SIG')} text is cut short or damaged") from None
        # Hard spaces from a Windows program would be accented letters in CP437.
        encoding = "cp1252" if raw.replace(b"\xa0", b"").isascii() else "cp437"
        text = raw.decode(encoding)
    if "\0" in text:
        raise FileFault("it is binary data of no known format")
    # DOS ends a file with Ctrl+Z, and draws the other control codes.
    text = re.sub("\r+\n|\r", "\n", text.rstrip("\x1a")).translate(_PICTURED).replace("\ufeff", "")
    return text, encoding.removesuffix("-sig")


def parsed_json(text: str) -> dict[str, Any]:
    require_at_most(text.count("{") + text.count("["), MAX_NODES, "lists and objects")
    try:
        document = json.loads(text)
    except RecursionError:
        raise too_large("its JSON nests too deeply") from None
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) - 5 or error.msg.startswith("Unterminated"):
            raise FileFault("its JSON is cut short") from None
        raise FileFault(f"it is not valid JSON at line {error.lineno}: {error.msg}") from None
    except ValueError:
        raise too_large("it holds a number of thousands of digits") from None
    if not isinstance(document, dict):
        raise FileFault("it is JSON, but neither a Tiled map nor an LDtk project")
    return document
