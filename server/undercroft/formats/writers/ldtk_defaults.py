"""The keys that LDtk's schema requires and that are the same in every export."""

from typing import Any

_BACKDROP = "#0b0e14"


def _all(value: object, keys: str) -> dict[str, Any]:
    return dict.fromkeys(keys.split(), value)


PROJECT = {
    "__header__": {"fileType": "LDtk Project JSON", "app": "LDtk", "appVersion": "1.5.3"},
    "jsonVersion": "1.5.3",
    "identifierStyle": "Free",
    "worldLayout": "Free",
    "imageExportMode": "None",
    "levelNamePattern": "Level_%idx",
    "backupLimit": 10,
    **_all(256, "worldGridWidth worldGridHeight defaultLevelWidth defaultLevelHeight"),
    **_all(_BACKDROP, "bgColor defaultLevelBgColor"),
    **_all(0, "appBuildId defaultPivotX defaultPivotY"),
    **_all([], "toc worlds customCommands flags"),
    **_all(False, "externalLevels backupOnSave exportLevelBg exportTiled minifyJson simplifiedExport"),
}
TILESET = {
    "identifier": "Undercroft",
    **_all(0, "padding spacing"),
    **_all([], "customData enumTags tags savedSelections"),
}
LAYER = {
    **_all(1, "displayOpacity inactiveOpacity"),
    **_all(0, "parallaxFactorX parallaxFactorY pxOffsetX pxOffsetY guideGridHei guideGridWid tilePivotX tilePivotY"),
    **_all([], "intGridValues intGridValuesGroups autoRuleGroups excludedTags requiredTags uiFilterTags"),
    **_all(True, "parallaxScaling canSelectWhenInactive hideFieldsWhenInactive renderInWorldView"),
    **_all(False, "hideInList useAsyncRender"),
}
LAYER_INSTANCE = {
    "__opacity": 1,
    "visible": True,
    **_all(0, "__pxTotalOffsetX __pxTotalOffsetY pxOffsetX pxOffsetY seed"),
    **_all(None, "__tilesetDefUid __tilesetRelPath overrideTilesetUid"),
    **_all([], "autoLayerTiles entityInstances gridTiles intGridCsv optionalRules"),
}
LEVEL = {
    "__neighbours": [],
    "useAutoIdentifier": False,
    **_all(_BACKDROP, "__bgColor __smartColor"),
    **_all(0.5, "bgPivotX bgPivotY"),
    **_all(0, "worldY worldDepth"),
    **_all(None, "bgColor bgRelPath __bgPos externalRelPath"),
}
ENTITY = {
    "renderMode": "Rectangle",
    "tileRenderMode": "FitInside",
    "limitBehavior": "MoveLastOne",
    "limitScope": "PerLevel",
    "fillOpacity": 0.08,
    **_all(1, "lineOpacity tileOpacity"),
    **_all(0, "pivotX pivotY maxCount"),
    **_all(None, "tilesetId tileRect"),
    **_all([], "nineSliceBorders tags"),
    **_all(False, "allowOutOfBounds exportToToc hollow keepAspectRatio resizableX resizableY showName"),
}
FIELD = {
    "allowedRefs": "OnlySame",
    "allowedRefTags": [],
    "editorDisplayMode": "Hidden",
    "editorDisplayPos": "Above",
    "editorDisplayScale": 1,
    "editorLinkStyle": "StraightArrow",
    **_all(True, "canBeNull allowOutOfLevelRef autoChainRef editorCutLongValues"),
    **_all(False, "isArray editorAlwaysShow editorShowInWorld exportToToc searchable symmetricalRef useForSmartColor"),
}
