"""A recipe's requirement for an encounter, a machine or a room, and the order that `after` gives."""

from collections.abc import Iterator, Sequence
from typing import Self

from pydantic import Field, model_validator

from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.kinds.encounters import Encounter, EncounterFile
from undercroft.library.kinds.floors.schema import Holds
from undercroft.library.models.fields import Model, Name, Names, OpenSpan, Percent, within
from undercroft.library.models.lines import Lines, is_among
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

MAX_REQUIRED_COUNT = 8


class Requirement(Model):
    """What the level must hold: an encounter by id or by tag, a machine, or a drawn room."""

    LEADING = ("encounter", "tag", "machine", "room", "depth", "chance", "once")
    EXCLUSIVE = (("encounter", "tag", "machine", "room"),)

    encounter: Name | None = None
    tag: Name | None = None
    machine: Name | None = Field(default=None, json_schema_extra={"x-names": "machines"})
    room: Name | None = Field(default=None, json_schema_extra={"x-names": "rooms"})
    count: int = Field(default=1, ge=1, le=MAX_REQUIRED_COUNT, description="How many. The files' own caps still hold.")
    chance: Percent = Field(default=100, description="The percent of levels that require it.")
    depth: OpenSpan | None = Field(default=None, description="The depths that require it; all if left out.")
    when: Names = Field(default=[], description="Flags that must all be passed.")
    unless: Names = Field(default=[], description="Flags that lift it.")
    once: bool = Field(default=False, description="On exactly one of those depths, and nowhere else in the run.")
    branch: Lines = Field(default=[])
    after: Name | None = Field(default=None, description="Deeper than the `once` requirement that names this.")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if [self.encounter, self.tag, self.machine, self.room].count(None) != 3:
            raise ValueError("takes exactly one of `encounter`, `tag`, `machine` and `room`")
        if self.after and not self.once:
            raise ValueError("has `after`, so it needs `once = true` too")
        if self.branch and not self.once:
            raise ValueError("has `branch`, so it needs `once = true` too. Or let the branch's own recipe require it")
        return self

    @property
    def name(self) -> str:
        """The id or the tag that it asks for."""
        return str(self.encounter or self.tag or self.machine or self.room)

    @property
    def noun(self) -> str:
        return "machine" if self.machine else "room" if self.room else "encounter"

    @property
    def folder(self) -> str:
        return f"{self.noun}s"

    @property
    def is_for_encounter(self) -> bool:
        return not (self.machine or self.room)

    @property
    def ref(self) -> str | None:
        """The file that it names, or None if it asks for a tag."""
        return None if self.tag else f"{self.folder}/{self.name}"

    @property
    def label(self) -> str:
        if not self.is_for_encounter:
            return f"the {self.noun} '{self.name}'"
        return f"'{self.encounter}'" if self.encounter else f"one tagged '{self.tag}'"

    def names(self, encounter: Encounter) -> bool:
        return self.encounter == encounter.id or self.tag in encounter.spec.tags

    def is_met_by(self, library: Snapshot, ref: str) -> bool:
        """Whether it asks for that file, by its id or by one of its tags."""
        spec = library.sources[ref].parsed.model if ref in library.sources else None
        return ref == self.ref or (isinstance(spec, EncounterFile) and self.tag in spec.tags)

    def is_held(self, library: Snapshot, holds: Holds | None) -> bool:
        """Whether a floor's `holds` lists a file that it asks for."""
        return holds is not None and any(self.is_met_by(library, ref) for ref in holds.refs)

    def suits(self, flags: frozenset[str]) -> bool:
        return flags.issuperset(self.when) and flags.isdisjoint(self.unless)

    def covers(self, difficulty: int, branch: str | None) -> bool:
        """Whether it may fall to a level, given the right flags."""
        return within(self.depth, difficulty) and is_among(self.branch, branch)

    def applies(self, depth: int, flags: frozenset[str]) -> bool:
        """Whether it is rolled on a level of that depth and flags. One that is `once` is dealt to a level instead."""
        return not self.once and within(self.depth, depth) and self.suits(flags)

    def subject(self, library: Snapshot) -> str:
        """The name that its draws are keyed by: the tag, or the file's key, so that a rename changes no level."""
        if self.ref is None:
            return f"#{self.tag}"
        return library.key_of(self.ref) if self.encounter else f"{self.folder}/{library.key_of(self.ref)}"


def earlier_ones(requirements: Sequence[Requirement], index: int) -> list[int]:
    """The indices of the `once` requirements that the `after` of the one at `index` could mean."""
    after = requirements[index].after
    return [n for n, each in enumerate(requirements) if after and each.once and after == each.name and n != index]


def order_errors(source: Source, requirements: Sequence[Requirement], depths: int) -> Iterator[Problem]:
    for index, requirement in enumerate(requirements):
        if requirement.once and (fault := _order_fault(requirements, index, depths)):
            key = ("require", index, "after" if requirement.after else "depth")
            yield source.error("bad-order", f"The requirement for {requirement.label} {fault[0]}.", fault[1], key=key)


def _order_fault(requirements: Sequence[Requirement], index: int, depths: int) -> tuple[str, str] | None:
    own, chain = requirements[index], [index]
    if own.after and len(earlier := earlier_ones(requirements, index)) != 1:
        others = [each.name for each in requirements if each.once and each is not own]
        if earlier:
            return f"is after '{own.after}', which {len(earlier)} requirements are for", "Keep one, or use a tag."
        fix = did_you_mean(own.after, others, f"Require '{own.after}' with `once = true`.")
        return f"is after '{own.after}', and no other `once` requirement is for that", fix
    while len(earlier := earlier_ones(requirements, chain[-1])) == 1:
        if earlier[0] in chain:
            circle = " after ".join(requirements[each].label for each in (*chain, earlier[0]))
            return f"waits in a circle: {circle}", "Drop one `after`."
        chain.append(earlier[0])
    earliest = 0
    for each in reversed(chain):
        first, last = requirements[each].depth or (1, depths)
        earliest = max(earliest + 1, first)
    if earliest > min(last, depths):
        why = f"comes at depth {earliest} at the earliest, and its last possible depth is {min(last, depths)}"
        return why, "Widen its `depth`, or change what it is `after`."
    return None
