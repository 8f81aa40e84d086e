"""Commands with odd values for their flags. Each ends with a status and a reason, never a traceback."""

import random

import pytest

ODD = ["", " ", "0", "-1", "1e9", "99999999999999999999", "1..", "é", "../x", "a/b", "nul", "[", "keep", "abcdef"]
LEVEL = {"--library": "library", "--seed": "1", "--depth": "2", "--set": "usage=50"}
CALLS = {
    "freeze keep": LEVEL | {"--id": "frozen"},
    "play keep": LEVEL | {"--persona": "diver", "--orders": "orders.toml", "--format": "json"},
    "run keep": {"--library": "library", "--seed": "1", "--set": "plots=0", "--force": "encounters/nook"},
    "prune library": {"--older-than": "0", "--only": "jobs", "--format": "json"},
    "prune library --older-than 1": {"--keep": None},
}


@pytest.mark.parametrize("command", CALLS)
def test_an_odd_value_is_refused_in_words_or_taken(cli, folder, command):
    (folder.parent / "orders.toml").write_text("orders = []\n", encoding="utf-8")
    rng, usual = random.Random(command), CALLS[command]

    def call(flags):
        return cli(*command.split(), *(word for pair in flags.items() if pair[1] is not None for word in pair))

    assert call(usual)[0] == 0
    refused = 0
    for flag in usual:
        for value in rng.sample(ODD, 8):
            (folder / "floors/frozen.toml").unlink(missing_ok=True)
            status, _, complaint = call(usual | {flag: value})
            assert status == 0 or (status in (1, 2) and complaint.strip()), (flag, value)
            refused += status != 0
    assert refused >= len(usual)
