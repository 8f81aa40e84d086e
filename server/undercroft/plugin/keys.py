"""A plug-in declares the keys of its recipes and files with `Keys` and `key`."""

from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import Field

from undercroft.library.models.fields import Model

Value = TypeVar("Value")
_REQUIRED: Any = ...
NAMES, SLIDER = "x-names", "x-slider"


class Keys(Model):
    """The annotated attributes of a subclass are the keys of a TOML table.

    >>> class Cave(Keys):
    ...     width: int = key(60, least=20, most=200, slider="Width")
    >>> Cave().width
    60
    """

    def faults(self) -> Iterable[tuple[str, str]]:
        """Override it to refuse values that do not go together: give each key at fault, and a sentence on why."""
        return ()


def key(
    default: Value = _REQUIRED,
    about: str = "",
    *,
    least: float | None = None,
    most: float | None = None,
    slider: str | None = None,
    names: str | None = None,
) -> Value:
    """Give a key its default, and say more about it. Without a default, the key is required.

    `slider` is a label, for a switch or for a number that has `least` and `most`.
    `names` says that the text, or each of a list, is the id of one of the library's `tiles`, `things` or a folder's
    files. It is then checked, offered in the form, and follows a rename.
    """
    if slider and not isinstance(default, bool) and (least is None or most is None):
        raise ValueError(f"the slider '{slider}' needs `least` and `most`")
    if isinstance(default, int | float):
        is_low, is_high = least is not None and default < least, most is not None and default > most
        if is_low or is_high:
            raise ValueError(f"the default {default} is not from {least} to {most}")
    notes: dict[str, Any] = {NAMES: names} if names else {}
    if slider:
        notes[SLIDER] = {"label": slider, "least": least or 0, "most": 1 if most is None else most}
    return Field(default, description=about or None, ge=least, le=most, json_schema_extra=notes or None)
