"""The folders that a library may have. It takes no more than this to read a file; `Kind` adds the rest."""

from collections.abc import Mapping
from dataclasses import dataclass

from undercroft.core.extensions.registry import Extension, installed
from undercroft.library.models.schema import File


@dataclass(frozen=True, kw_only=True, eq=False)
class Folder(Extension):
    SORT = "kind of file"
    HOME = "undercroft.library.kinds"

    model: type[File]

    @property
    def is_keyed(self) -> bool:
        """Whether its files have draws of their own, and so a `key`."""
        return "key" in self.model.model_fields


def folders() -> Mapping[str, Folder]:
    return installed(Folder)
