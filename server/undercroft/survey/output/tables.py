"""Results as text for a terminal."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from undercroft.formats.format import Json
from undercroft.library.kind import kinds
from undercroft.survey.counting.familiarity import MEASURES
from undercroft.survey.counting.figures import sections
from undercroft.survey.counting.runs import MEANS

_LISTED = 20
_DEPTH_COLUMNS = 10


def as_text(result: Json) -> bytes:
    if result["kind"] == "find":
        return "".join(map(match_line, result["matches"])).encode("utf-8", errors="replace")
    blocks = _impact(result) if result["kind"] == "impact" else _survey(result)
    return ("\n\n".join("\n".join(block) for block in blocks if block) + "\n").encode("utf-8", errors="replace")


def match_line(match: Json) -> str:
    figures = [f"{name} = {_figure(value)}" for name, value in match["figures"].items() if name != "depth"]
    return "  ".join([_level(match), *figures, match.get("error") or match.get("replay", "")]).rstrip() + "\n"


def unmet_line(expectation: Json, levels: int) -> str:
    examples = "; ".join(map(_level, expectation["examples"]))
    return f"`{expectation['query']}` is false of {expectation['unmet']:,} of {_counted(levels, 'level')}: {examples}."


def missed_lines(targets: Iterable[Json]) -> Iterator[str]:
    for target in targets:
        for each in (each for each in target["depths"] if not each["met"]):
            wanted = f"The {target['persona']} misses its target for `{target['figure']}` at depth {each['depth']}"
            found = "no run was measured there"
            if each["runs"]:
                found = (
                    f"it is {each['value']:g} ({each['low']:g} to {each['high']:g}, of {_counted(each['runs'], 'run')})"
                )
            yield f"{wanted}: {found}, and should be {each['wanted']:g} within {target['within']:g}."


def impact_line(impact: Json) -> str:
    has_several = len(impact["depths"]) > 1 or impact.get("covers_branches")
    levels = f" ({impact['changed_levels']:,} of {impact['levels']:,} levels)" if has_several else ""
    return f"This edit changes {impact['changed_seeds']:,} of {_counted(impact['seeds_done'], 'seed')}{levels}."


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _level(example: Json) -> str:
    return f"seed {example['seed']} {_place(example)}"


def _place(place: Json) -> str:
    return f"branch {place['branch']} depth {place['depth']}" if place.get("branch") else f"depth {place['depth']}"


def _figure(value: float | None) -> str:
    return "none" if value is None else f"{value:g}"


def _percent(share: float) -> str:
    """Formats a share as a percent. It never rounds to 0% or 100%, which would hide the one level that matters."""
    return "<0.1%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def text_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, words_last: bool = False) -> list[str]:
    cells = [[f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    left = (0, len(header) - 1) if words_last else (0,)
    lines = [
        "  ".join(cell.ljust(widths[n]) if n in left else cell.rjust(widths[n]) for n, cell in enumerate(row)).rstrip()
        for row in cells
    ]
    return lines if lines[1:] else []


def _first(lines: Sequence[str]) -> list[str]:
    more = [f"  ... and {len(lines) - _LISTED:,} more, which the JSON and CSV have"] if lines[_LISTED:] else []
    return [*(f"  {line}" for line in lines[:_LISTED]), *more]


def _survey(survey: Json) -> Iterator[list[str]]:
    depths = survey["depths"]
    span = f"depths {depths[0]} to {depths[-1]}" if depths[1:] else f"depth {depths[0]}"
    if survey.get("covers_branches"):
        span += f" of the branch {survey['branch']}" if survey.get("branch") else " and the branches"
    seeds = f"seeds {survey['seeds']}" if ".." in survey["seeds"] else f"only the seed {survey['seeds']}"
    yield [f"{survey['recipe']}, {seeds}, {span}: {_counted(survey['levels'], 'level')}"]
    if "comparison" in survey:
        yield from _comparison(survey["comparison"])
    elif survey["levels"]:
        for section in (section for section in sections().values() if section in survey):
            yield from _section(section, survey[section])
        yield _branches(survey.get("branches", {}))
        yield from _playtests(survey.get("playtests", {}))
        yield _uniques(survey.get("uniques", {}))
        yield _familiarity(survey["familiarity"]) if survey["familiarity"] else []
    for persona, played in survey.get("playtests", {}).items():
        if "runs" in played:
            yield _runs(persona, played["runs"])
    findings = list(_findings(survey))
    yield ["Findings", *_first(findings)] if findings else []


def _section(title: str, figures: Json) -> Iterator[list[str]]:
    """Formats one section. Things and files that no level had, such as another generator's, are only counted."""
    may_be_absent = title in ("kinds", "things", "categories", *(kind.section for kind in kinds().values()))
    shown = {name: f for name, f in figures.items() if not may_be_absent or f["none"] < 1 or f.get("eligible")}
    lines = _encounters(shown) if title == "encounters" else _spreads(title, shown)
    absent = len(figures) - len(shown)
    yield [*lines, f"({absent:,} more {title.replace('_', ' ')} are in none of these levels)"] if absent else lines


def _spreads(title: str, figures: Json) -> list[str]:
    """Formats a table of figures, with the mean at each depth, or at evenly spaced depths if there are many."""
    every = sorted({depth for f in figures.values() for depth in f["by_depth"]}, key=int)
    branches = sorted({branch for f in figures.values() for branch in f.get("by_branch", ())})
    columns = min(len(every), _DEPTH_COLUMNS)
    depths = [every[n * (len(every) - 1) // (columns - 1)] for n in range(columns)] if columns > 1 else []
    rows = [
        [
            name,
            *(float(f[key]) for key in ("mean", "sd")),
            *(f"{f[key]:g}" for key in ("min", "max")),
            _percent(f["none"]),
            *(
                f"{spread['mean']:.{1 if f['mean'] >= 1 else 2}f}" if spread else "-"
                for spread in (*map(f["by_depth"].get, depths), *map(f.get("by_branch", {}).get, branches))
            ),
        ]
        for name, f in figures.items()
    ]
    header = [title.replace("_", " ").capitalize(), "mean", "sd", "min", "max", "none"]
    return text_table([*header, *(f"d{depth}" for depth in depths), *branches], rows)


def _encounters(encounters: Json) -> list[str]:
    counts = ("eligible", "drawn", "placed", "required")
    rows = [
        [
            name,
            *(f"{each[key]:.2%}" for key in ("intended_share", "actual_share")),
            *(f"{each[key]:,}" for key in counts),
            _percent(each["none"]),
            f"{each['commonest_rejection'] or ''}{' (STARVED)' * each['starved']}{' (capped)' * each['capped']}",
        ]
        for name, each in encounters.items()
    ]
    return text_table(
        ["Encounters", "intended", "actual", *counts, "none", "commonest rejection"], rows, words_last=True
    )


def _branches(branches: Json) -> list[str]:
    def spread(entries: Iterable[Json], word: Callable[[Json], str]) -> str:
        return ", ".join(f"{word(each)} ({each['runs']:,})" for each in entries)

    lines = []
    for name, each in branches.items():
        if "share" in each:
            about = {
                "stairs on": spread(each["stairs"], _place),
                "key on": spread(each["keys"], _place),
                "length": spread(each["lengths"], lambda length: _counted(length["levels"], "level")),
                "taken by": ", ".join(f"{persona} ({runs:,})" for persona, runs in each["taken"].items()),
            }
            lines.append(f"The branch {name} is in {_percent(each['share'])} of runs ({each['runs']:,}).")
            lines += [f"  {what}: {text}" for what, text in about.items() if text]
    return lines


def _runs(persona: str, runs: Json) -> list[str]:
    means = [{each["depth"]: float(each["mean"]) for each in runs[figure]} for figure in MEANS]
    rows = [
        [
            f"depth {each['depth']}",
            _percent(each["percent"] / 100),
            f"{each['low']:.1f} to {each['high']:.1f}",
            *(by_depth.get(each["depth"], "-") for by_depth in means),
            ", ".join(f"{name} ({killed['runs']:,})" for name, killed in list(each["killers"].items())[:3]),
        ]
        for each in runs["alive"]
    ]
    ends = [f"{outcome} {count:,}" for outcome, count in runs["outcomes"].items()]
    ends += [f"{runs['failed']:,} more met a level that failed"] if runs["failed"] else []
    table = text_table(["After", "alive", "95% interval", *MEANS, "killed by"], rows, words_last=True)
    return [f"{_counted(runs['count'], 'whole run')} of {persona}: {', '.join(ends)}", *table]


def _playtests(playtests: Json) -> Iterator[list[str]]:
    for persona, played in playtests.items():
        rows = [
            [
                prefab,
                f"{met['placed']:,}",
                *(_percent(met[how] / met["placed"]) for how in ("seen", "entered", "fatal")),
            ]
            for prefab, met in played["encounters"].items()
        ]
        yield text_table([f"As {persona} meets them", "placed", "seen", "entered", "fatal"], rows)
        rows = [
            [
                plot,
                f"{each['runs']:,}",
                *(_percent(each[fate] / each["runs"]) for fate in ("traced", "stopped")),
                "; ".join(
                    f"{broke['text']} ({broke['runs']})"
                    for broke in sorted(each["breaks"], key=lambda b: -b["runs"])[:3]
                ),
            ]
            for plot, each in played["plots"].items()
        ]
        yield text_table([f"As {persona} follows them", "runs", "traced", "stopped", "or else"], rows, words_last=True)


def _uniques(uniques: Json) -> list[str]:
    rows = [
        [name, _percent(each["share"]), float(each["mean"]), str(each["max_per_run"])]
        for name, each in uniques.items()
        if each["share"]
    ]
    return text_table(["Unique things", "runs with it", "mean in a run", "at most"], rows)


def _familiarity(familiarity: Json) -> list[str]:
    repeats = {str(each["depth"]): each["runs"] / familiarity["runs"] for each in familiarity["first_repeat"]}
    rows = [
        [f"depth {depth}", _percent(repeats.get(depth, 0)), *(_percent(seen[measure]) for measure in MEASURES)]
        for depth, seen in familiarity["seen"].items()
    ]
    header = ["Familiarity", "first repeat", "seen: quadrants", "with encounters", "encounters alone"]
    return text_table(header, [*rows, ["never", _percent(repeats["None"]), "", "", ""]])


def _findings(survey: Json) -> Iterator[str]:
    for each in survey["failures"]:
        yield f"{_counted(each['levels'], 'level')} failed with {each['code']}. {each['first']}"
    for each in survey["expect"]:
        tried = survey["levels"] + survey["failed"]
        yield f"`{each['query']}` is true of every level." if each["met"] else unmet_line(each, tried)
    for target in survey.get("targets", ()):
        met = f"The {target['persona']} meets its target for `{target['figure']}` at every depth."
        yield from [met] if target["met"] else missed_lines([target])
    for persona, played in survey.get("playtests", {}).items():
        rows = [*played["outcomes"].values(), *played.get("outcomes_by_branch", {}).values()]
        endings = {"won": "won the run", "retreated": "retreated", "stuck": "was stuck", "timeout": "ran out of time"}
        for outcome, words in endings.items():
            if found := [each[outcome] for each in rows if outcome in each]:
                levels = _counted(sum(each["levels"] for each in found), "level")
                yield f"The {persona} {words} on {levels}, such as {_level(found[0]['examples'][0])}."
    for name, each in survey["kinds"].items():
        if 0 < each["none"] < 0.1:
            yield f"{_percent(each['none'])} of levels have no {name}. `find --where 'not kind.{name}'` lists them."
    for name, each in survey.get("missed_budgets", {}).items():
        if each["total"]:
            missed = _counted(int(each["total"]), "level")
            yield f"{missed} could not meet the budget for {name}. `find --where missed.{name}` lists them."
    if (short := 1 - survey["rooms"]["short"]["none"]) > 0 and survey["levels"]:
        yield f"{_percent(short)} of levels fill fewer rooms than the recipe's usage asks."
    for name, each in survey["encounters"].items():
        if each["starved"]:
            shares = f"{each['actual_share']:.2%} of the draws for an intended {each['intended_share']:.2%}"
            yield f"The encounter {name} starves: {shares} ({each['commonest_rejection'] or 'rarely drawn'})."
    for each in survey["unused"]:
        if each["telling"]:
            what = f"The link '{each['link']}' of the room" if each["link"] else "The room"
            yield f"{what} '{each['room']}' in {each['prefab']} was never used in {each['chances']:,} chances."


def _comparison(comparison: Json) -> Iterator[list[str]]:
    before, after, changes = comparison["before"], comparison["after"], comparison["changes"]
    notable = [change for change in changes if change["notable"]]
    yield [
        f"Against {_counted(before['levels'], 'level')} of the library {before['library'][:8]}:",
        comparison["verdict"],
        *(f"Its {key} differed: {before[key]}" for key in comparison["settings_differ"]),
        *([f"Failed levels: {before['failed']:,} then, {after['failed']:,} now."] if before["failed"] else []),
    ]
    rows = [
        [
            change["figure"],
            *(float(change[side]["mean"]) for side in ("before", "after")),
            f"{change['difference']:+,.2f}",
            *(_percent(change[side]["none"]) for side in ("before", "after")),
            "yes" if change["notable"] else "",
        ]
        for change in changes[: max(len(notable), _LISTED)]
    ]
    notable_header = "clear" if comparison["same_seeds"] else "beyond luck"
    yield text_table(["Figure", "before", "after", "change", "none before", "none after", notable_header], rows)
    for persona, depths in comparison.get("alive", {}).items():
        rows = [
            [
                f"depth {each['depth']}",
                *(_percent(each[side]["percent"] / 100) for side in ("before", "after")),
                f"{each['difference']:+.1f}",
                "yes" if each["notable"] else "",
            ]
            for each in depths
        ]
        yield text_table([f"{persona} alive after", "before", "after", "change", "beyond luck"], rows)


def _layouts_line(impact: Json) -> Iterator[str]:
    """Tells changed layouts from changed numbers. A report that an earlier version stored does not know them."""
    if impact["changed"] and (layouts := impact.get("changed_layouts")) is not None:
        numbers = impact["changed_levels"] - layouts
        yield f"Another layout: {_counted(layouts, 'level')}. The same layout with other numbers: {numbers:,}."


def _impact(impact: Json) -> Iterator[list[str]]:
    yield [impact_line(impact), *_layouts_line(impact)]
    files = [f"{how} {ref}" for how, refs in impact["files"].items() for ref in refs]
    yield ["Files", *_first(files)] if files else ["The two libraries hold the same data."]
    lines = [
        "  ".join(
            [
                _level(change),
                *(["numbers only"] if change.get("same_layout") else []),
                *(f"{sign}{ref}" for sign, key in (("-", "lost"), ("+", "gained")) for ref in change.get(key, ())),
                *([] if "digest" in change.get("differs", ()) else map("other {}".format, change.get("differs", ()))),
                *(f"{move}." for move in change.get("moved", ())),
                f"{'now fails' if change['old'] else 'failed before'}: {change['error']}" if "error" in change else "",
            ]
        ).rstrip()
        for change in impact["changed"]
    ]
    yield ["Levels", *_first(lines)] if lines else []
