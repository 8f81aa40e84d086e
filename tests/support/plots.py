"""A small plot, and a judge of plots that reads only a run's JSON."""

from tests.support.runs import RUN_MANIFEST, run_files

TOKENS = {
    "clue": {"kind": "clue", "glyph": "?"},
    "gossip": {"kind": "neutral", "glyph": "v"},
    "informant": {"kind": "neutral", "glyph": "E"},
    "bones": {"kind": "scenery", "glyph": "x"},
}
COUP = {
    "things": {"clue": "clue", "rumour": "gossip", "informant": "informant"},
    "villain": "duke",
    "lieutenants": ["steward"],
    "succession": 100,
    "names": ["Ash", "Bryn", "Corm", "Dara"],
    "goals": [{"id": "crown", "text": "to be king", "schemes": ["raids", "bribes"], "count": 2}],
    "schemes": [
        {
            "id": "raids",
            "text": "the raids",
            "roles": ["raider"],
            "scenes": 9,
            "changes": [{"op": "add", "thing": "bones", "count": 2}],
        },
        {"id": "bribes", "text": "the bribes", "roles": ["raider", "clerk"]},
    ],
    "roles": [
        {"id": "duke", "title": "the duke", "thing": "lich"},
        {"id": "steward", "title": "the steward", "thing": "gossip", "motives": "greed"},
        {"id": "raider", "title": "a raider", "thing": "guard", "motives": "greed", "seats": "den"},
        {"id": "clerk", "title": "a clerk", "thing": "gossip", "motives": "greed"},
    ],
    "motives": [{"id": "greed", "text": "was bought"}],
}


def plot_files(files=None, **crypt):
    manifest = RUN_MANIFEST | {"things": RUN_MANIFEST["things"] | TOKENS}
    own = {"library": manifest, "plots/coup": COUP, "recipes/lair": None, "floors/throne": None}
    return run_files(own | (files or {}), **{"depths": 8, "plots": 1} | crypt)


def traces_villain(plot, lost=None):
    """Going only downwards, and finding an agent's clues only once that agent is known."""
    depth_of, known = {agent["id"]: agent["depth"] for agent in plot["agents"]}, set()
    for depth in range(1, depth_of[plot["villain"]] + 1):
        here = [clue for clue in plot["clues"] if clue["depth"] == depth and clue["truthful"] and clue["id"] != lost]
        for _ in here:
            found = [clue for clue in here if clue["from"] is None or clue["from"] in known]
            known |= {clue["reveals"] for clue in found if depth_of[clue["reveals"]] >= depth}
    return plot["villain"] in known


def broken_plot_promises(plot):
    agents, clues = {agent["id"]: agent for agent in plot["agents"]}, plot["clues"]
    ids = [each["id"] for part in ("agents", "schemes", "clues") for each in plot[part]]
    serving = [agent for agent in agents.values() if agent["id"] != plot["villain"]]
    contradicted = {clue["contradicts"] for clue in clues if clue["truthful"]}
    # The informant would hide a broken chain.
    bare = plot | {"clues": [clue for clue in clues if clue["kind"] != "informant"]}
    held = {
        "unique ids": len(set(ids)) == len(ids),
        "unique names": len({agent["name"] for agent in agents.values()}) == len(agents),
        "deeper bosses": all(agent["depth"] < agents[agent["boss"]]["depth"] for agent in serving),
        "clues about others": all(clue["reveals"] in agents and clue["reveals"] != clue["from"] for clue in clues),
        "clues that name them": all(agents[clue["reveals"]]["name"].lower() in clue["text"].lower() for clue in clues),
        "true depths": all(c["truthful"] == (c["lead"]["depth"] == agents[c["reveals"]]["depth"]) for c in clues),
        "no lead upwards": all(c["depth"] <= agents[c["reveals"]]["depth"] for c in clues if c["truthful"]),
        "contradictions": all(clue["id"] in contradicted for clue in clues if not clue["truthful"]),
        "an informant": len(bare["clues"]) == len(clues) - 1,
        "any one clue lost": all(traces_villain(bare, clue["id"]) for clue in clues),
    }
    return [promise for promise, is_kept in held.items() if not is_kept]


def misplaced(run):
    """The agents and clues that their levels do not list, or do not hold."""
    wrong = []
    for part in ("agents", "clues"):
        for level in run["levels"]:
            dealt = [
                each | {"plot": p["id"]} for p in run["plots"] for each in p[part] if each["depth"] == level["depth"]
            ]
            open_uids = {thing["uid"] for thing in level["things"] if _is_open(level, thing["at"])}
            wrong += [each["id"] for each in dealt if each not in level[part] or each["uid"] not in open_uids]
            wrong += [each["id"] for each in level[part] if each not in dealt]
    return wrong


def _is_open(level, at):
    return level["tiles"][level["rows"][at[1]][at[0]]]["passable"] and at not in level["sealed"]
