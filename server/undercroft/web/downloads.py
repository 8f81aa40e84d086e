"""Exports as responses."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import Field

from undercroft.core.extensions.blame import why_missing
from undercroft.formats.export import file_name
from undercroft.formats.format import Exported, Format, format_named, formats
from undercroft.library.models.fields import OneOf
from undercroft.web.bodies.level_request import Body

FormatName = Annotated[str, OneOf(formats, lambda name: why_missing(Format, name))]
_GLYPHS = "Draw glyphs, though the library has a tileset."
_ZIP = "A zip that also holds the tileset picture, which Tiled and LDtk files need beside them."


class Download(Body):
    format: FormatName = "json"
    glyphs: bool = Field(default=False, description=_GLYPHS)
    zip: bool = Field(default=False, description=_ZIP)

    def response(self, exported: Exported, stem: str) -> Response:
        name = file_name(stem, self.format)
        if self.zip:
            headers = {"Content-Disposition": f'attachment; filename="{name}.zip"'}
            return Response(exported.zipped(name), headers=headers, media_type="application/zip")
        headers = {"Content-Disposition": f'inline; filename="{name}"'}
        if exported.beside:
            headers["Undercroft-Tileset"] = ", ".join(exported.beside)
        return Response(exported.data, headers=headers, media_type=format_named(self.format).media_type)


async def asked_download(
    form: Annotated[FormatName, Query(alias="format")] = "json",
    glyphs: Annotated[bool, Query(description=_GLYPHS)] = False,
    zipped: Annotated[bool, Query(alias="zip", description=_ZIP)] = False,
) -> Download:
    return Download(format=form, glyphs=glyphs, zip=zipped)
