"""A plug-in's exception, worded for a one-line message."""

from pathlib import Path
from traceback import walk_tb

_GO_BETWEENS = ("undercroft", "pydantic", "contextlib", "importlib")


def described(error: BaseException) -> str:
    """The exception's type and text on one line, with the plug-in's file and line where they are known.

    >>> described(KeyError("moss")), described(ValueError())
    ("KeyError: 'moss'", 'ValueError')
    """
    text = " ".join(str(error).partition("For further information")[0].split()).rstrip(".")[:300]
    return (f"{type(error).__name__}: {text}" if text else type(error).__name__) + _place_of(error)


def _place_of(error: BaseException) -> str:
    """The file and line at which the error left the plug-in's own package, as text in brackets."""
    frames = [
        (str(frame.f_globals.get("__name__")).partition(".")[0], frame, line)
        for frame, line in walk_tb(error.__traceback__)
    ]
    called = next((package for package, _, _ in frames if package not in _GO_BETWEENS), None)
    if called is None:
        return ""
    _, frame, line = next(each for each in reversed(frames) if each[0] == called)
    return f" ({'/'.join(Path(frame.f_code.co_filename).parts[-2:])}, line {line})"
