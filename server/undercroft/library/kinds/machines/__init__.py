"""Machines: vaults, traps and lairs that are built from constraints."""

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import counted
from undercroft.library.kind import Data, Kind
from undercroft.library.kinds.machines.checks import machine_errors, machine_warnings
from undercroft.library.kinds.machines.schema import MachineFile
from undercroft.library.models.places import ANY, contents_at, joined, tags_in


def _details(spec: MachineFile) -> Data:
    count = len(spec.features)
    return {"site": spec.site, "features": count, "facts": [spec.site, counted(count, "feature")]}


OFFER = Offer(
    Kind(
        name="machines",
        rank=40,
        model=MachineFile,
        noun="machine",
        about="A machine is a vault, a trap or a lair that is built from constraints, not from a drawing.",
        section="machines",
        is_local=True,
        is_explained=True,
        errors=machine_errors,
        warnings=machine_warnings,
        contents=lambda spec: {("features", index): feature for index, feature in enumerate(spec.features)},
        references=joined(
            contents_at("features", ANY),
            {"things": [("lock", "thing")], tags_in("machines"): [("lock", "holders")]},
            {
                "tiles": [
                    ("features", ANY, "tile"),
                    ("features", ANY, "on"),
                    ("lock", "tile"),
                    ("triggers", ANY, "into"),
                ]
            },
        ),
        details=_details,
        blank=lambda shelf: {"site": "room"},
    )
)
