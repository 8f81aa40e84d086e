"""Files that come in a request's body."""

from base64 import b64decode

from pydantic import Field

from undercroft.core.problems import ContentError, RequestError, quoted
from undercroft.formats.readers import line_range, read_foreign
from undercroft.formats.readers.sketch import ForeignFile
from undercroft.web.bodies.level_request import Body

MAX_FILES = 500


class Upload(Body):
    name: str = Field(max_length=255)
    base64: str | None = Field(default=None, description="Its bytes.")
    text: str | None = Field(default=None, description="Instead of `base64`.")

    @property
    def key(self) -> str:
        return _last_part(self.name)

    def raw(self) -> bytes:
        if (self.base64 is None) == (self.text is None):
            raise RequestError("bad-request", f"Give {quoted(self.name)} either `base64` or `text`.")
        try:
            return (
                self.text.encode()
                if self.text is not None
                else b64decode("".join(str(self.base64).split()), validate=True)
            )
        except ValueError:
            raise RequestError("bad-request", f"The content of {quoted(self.name)} is not base64 or text.") from None


def _last_part(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].lower()


class Uploads(Body):
    files: list[Upload] = Field(min_length=1, max_length=MAX_FILES, description="With their tilesets and level files.")
    lines: str | None = Field(default=None, description="The lines of a text file that are the map, as in `4..30`.")

    def read(self) -> tuple[list[ForeignFile], dict[str, ContentError]]:
        """A reference is looked up among the uploads, and never on the server's disk."""
        uploads = [(upload, upload.raw()) for upload in self.files]
        used = set()

        def neighbour(path: str) -> bytes | None:
            """Of several of its name, the one whose folders are most like its own, if there is just one."""
            used.add(_last_part(path))
            named = [(_likeness(upload.name, path), raw) for upload, raw in uploads if upload.key == _last_part(path)]
            best = {raw for likeness, raw in named if likeness == max(each[0] for each in named)}
            return best.pop() if len(best) == 1 else None

        read, errors = [], {}
        # Level files last, since their project may have read them by then.
        for upload, raw in sorted(uploads, key=lambda pair: pair[0].key.endswith(".ldtkl")):
            try:
                if upload.key not in used:
                    read.append(read_foreign(upload.name, raw, neighbour, line_range(self.lines)))
            except ContentError as error:
                errors[upload.name] = error
        errors = {name: error for name, error in errors.items() if _last_part(name) not in used}
        if errors and not read:
            raise next(iter(errors.values()))
        return read, errors


def _likeness(name: str, path: str) -> int:
    """How many of their last parts are the same."""
    ours, theirs = (each.replace("\\", "/").lower().split("/")[::-1] for each in (name, path))
    return next(
        (place for place, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]),
        min(len(ours), len(theirs)),
    )
