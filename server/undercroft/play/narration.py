"""A play's report as text for a terminal: how each level went, and what happened besides walking."""

from collections.abc import Iterator

from undercroft.core.problems import counted
from undercroft.play.agents.actor import HERO
from undercroft.play.rules.board import Json

_ENDINGS = {"exit": "got out", "dead": "died", "stuck": "was stuck", "timeout": "ran out of time"}
_BREAKS = {
    "went-cold": "the thread went cold at {at} on depth {depth}",
    "no-lead": "no true clue was found",
    "run-ended": "the run ended on depth {depth}",
}
_TOLD = {
    "take": "takes {id}",
    "use": "uses {id}",
    "find": "finds {id}",
    "disarm": "disarms {id}",
    "trap": "sets off {id}",
    "unlock": "opens {id}",
    "encounter": "enters {id}",
    "giver": "meets the giver of {id}",
    "objective": "reaches the objective of {id}",
    "free": "frees {id}",
    "rescue": "rescues {id}",
    "defeat": "defeats {id}",
    "confront": "stops {name}",
    "read": "learns: {text}",
}


def narrated(report: Json) -> str:
    lines = [f"{report['persona']} in {report['recipe']}, seed {report['seed']}", *_deeds(report)]
    for level in report.get("levels", [report]):
        lines += [_ending(level), *(f"  {_order(order)}" for order in level["orders"])]
    lines += map(_finding, report.get("plots", ()))
    return "\n".join(lines) + "\n"


def refusals(report: Json) -> list[str]:
    """Returns a sentence for each order that was refused."""
    orders = (order for level in report.get("levels", [report]) for order in level["orders"])
    return [_order(order) for order in orders if order["status"] == "refused"]


def _deeds(report: Json) -> Iterator[str]:
    for entry in report["log"]:
        for event in entry.get("events", ()) if entry["actor"] == HERO else ():
            if event["what"] in _TOLD and event.get("uid") != HERO:
                depth = f"depth {entry['depth']}, " if "depth" in entry else ""
                yield f"  {depth}turn {entry['turn']}: {_TOLD[event['what']].format_map(event)}"


def _ending(level: Json) -> str:
    killer = f", killed by {level['killer']['id']}" if level["killer"] else ""
    figures = f"Health {level['health']}, damage {level['damage']}, alert {level['alert']:g}, {level['seen']:g}% seen."
    ending = f"{_ENDINGS[level['outcome']]} after {counted(level['turns'], 'turn')}{killer}"
    if haul := level.get("haul"):
        figures += (
            f" Dug {counted(sum(haul['tiles'].values()), 'cell')} and {counted(sum(haul['pips'].values()), 'pip')}."
        )
    return f"Depth {level['depth']}: {ending}. {figures}"


def _finding(plot: Json) -> str:
    if plot["traced"]:
        stopped = ", and stopped" if plot["stopped"] else ""
        return f"The plot {plot['id']}: the villain was traced on depth {plot['traced']}{stopped}."
    return f"The plot {plot['id']}: {break_text(plot['broke'])}."


def break_text(broke: Json) -> str:
    return _BREAKS[broke["why"]].format_map(broke)


def _order(order: Json) -> str:
    about = f"The order on turn {order['turn']} for {order['actor']} to {order['action']}"
    return f"{about}: {order['status']}. {order['why'] or ''}".rstrip()
