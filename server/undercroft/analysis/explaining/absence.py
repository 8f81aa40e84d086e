"""Answers "Why not?" from the log that the generator kept on one file while it made the level."""

from collections.abc import Sequence
from typing import Any

from undercroft.core.level import Level, contents_of
from undercroft.core.problems import counted
from undercroft.engine.build.why_not import Finding, WhyNotLog
from undercroft.library.traits import step_traits

_MOST_PLACES = 12


def explain_absence(level: Level, why_not_log: WhyNotLog) -> dict[str, Any]:
    """Returns a `title` and `reasons`. Reasons with a `code` each name an obstacle, and come before plain facts."""
    subject = why_not_log.subject
    placements = [each["id"] for each in level.to_dict()["placements"] if each["prefab"] == subject.ref]
    is_here = bool(placements) or subject.ref in contents_of(level).files
    findings = [each for each in why_not_log.findings if not is_here or each.code in ("chosen", None)]
    alike: dict[tuple[str | None, str], list[Finding]] = {}
    for finding in sorted(findings, key=lambda each: each.code is None):
        alike.setdefault((finding.code, finding.text), []).append(finding)
    reasons = [_reason(each) for each in alike.values()]
    if not why_not_log.findings:
        step = next((name for name, each in step_traits().items() if subject.folder in each.folders), None)
        remedy = f" The step '{step}' does, and the recipe does not name it." if step else ""
        reasons = [{"text": f"The generator of this level places no {subject.folder}.{remedy}", "code": "generator"}]
    if not is_here and (maker := level.to_dict()["made_by"]) != level.recipe:
        text = f"This depth is made by '{maker}'. A requirement of '{level.recipe}' applies here only with `once`."
        reasons.append({"text": text, "ref": f"recipes/{maker}"})
    where = f", in {', '.join(placements)}" if subject.folder == "encounters" else ""
    return {"title": f"It is here{where}" if is_here else "It is not here", "reasons": reasons}


def _reason(findings: Sequence[Finding]) -> dict[str, Any]:
    """Merges the same finding from several chunks into one reason."""
    first = findings[0]
    places = list(dict.fromkeys(each.place for each in findings if each.place))
    named = " ".join(f"[{place}]" for place in places[:_MOST_PLACES]) + (" …" if places[_MOST_PLACES:] else "")
    lead = f"In {counted(len(places), 'chunk')}, {named}: " if places else ""
    reason: dict[str, Any] = {"text": lead + first.text, "code": first.code, "ref": first.ref, "step": first.step}
    reason |= {"chunks": places, "counts": first.counts}
    return {key: value for key, value in reason.items() if value}
