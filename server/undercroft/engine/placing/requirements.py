"""Which of a run's requirements fall to one level, and the machines and rooms that it must therefore hold."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from undercroft.core.chance import Chance
from undercroft.core.problems import ContentError
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.encounter_params import EncounterParams, Rolled
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.requirement import Requirement
from undercroft.engine.run.run_map import DealtOnce
from undercroft.library.models.fields import span_text
from undercroft.library.models.places import KeyPath
from undercroft.library.source import Source


class Once(NamedTuple):
    """A `once` requirement as one level sees it."""

    dealt: DealtOnce
    is_here: bool
    is_due: bool
    fate: str
    """The end of a sentence that says which depth got it, or that this run does not have it."""

    @property
    def decisions(self) -> list[Decision]:
        """What the trace says of it. An entrance is named only on the level of its stairs."""
        decision = Decision("require", "yes" if self.is_due else "no", f"{self.dealt.requirement.label}: {self.fate}")
        return [decision] if self.is_here or not self.dealt.opens else []


def once_requirements(build: Build[Params], folder: str) -> Iterator[Once]:
    """The run's `once` requirements for a folder's files. It raises an error for one that no level can hold."""
    for dealt in build.run.once:
        requirement, level = dealt.requirement, dealt.level
        if dealt.holds and level is None and dealt.could_be_on(build.level) and not build.part_name:
            in_order = " and in order" if requirement.after else ""
            message = f"No depth of this run can hold {requirement.label} once{in_order}."
            fix = "Widen its `depth`, shrink it, or give those depths more rooms."
            if not requirement.is_for_encounter:
                fix = f"Widen its `depth`, or hand one of those depths to a recipe that places {requirement.folder}."
            raise build.failure("unmet-requirement", message, fix, dealt.key, dealt.asker)
        if requirement.folder == folder:
            is_here = level is not None and level.id == build.level.id
            is_due = is_here and not dealt.is_held and not build.part_name and _is_on(build, dealt)
            yield Once(dealt, is_here, is_due, _fate(dealt, build.run.visit))


def _is_on(build: Build[Params], dealt: DealtOnce) -> bool:
    """Whether the flags and the visit leave it in place. An entrance is there on every visit."""
    if dealt.opens:
        return any(each.planned is dealt.opens for each in build.run.open_branches)
    return not build.run.visit and dealt.requirement.suits(build.flags)


def _fate(dealt: DealtOnce, visit: int) -> str:
    if dealt.opens:
        where = f"whose stairs are on {dealt.level.name}" if dealt.level else "and this run has no use for it"
        return f"is the entrance of the branch '{dealt.opens.id}', {where}"
    if dealt.level is None:
        return "comes once in some runs, and not in this one"
    if dealt.is_held:
        return f"comes once a run, and the floor of {dealt.level.name} holds it"
    return f"comes once a run, and is dealt to {'the first visit of ' if visit else ''}{dealt.level.name}"


def note_once(build: Build[Params], once: Once) -> None:
    """Tell "Why not?" that a `once` requirement for its subject is not due here."""
    requirement = once.dealt.requirement
    why = once.fate if not once.is_here or once.dealt.is_held or build.run.visit else "is called off by the flags"
    text = f"The requirement for {requirement.label} {why}."
    build.inquiry(requirement.folder).note("requirement-once", text, of_recipe=True)


def note_unheld(build: Build[Params], requirement: Requirement, roll: Rolled | None) -> None:
    """Tell "Why not?" why a requirement for its subject does not hold. It has no `roll` if it is for other depths."""
    inquiry, lead = build.inquiry(requirement.folder), f"The recipe's requirement for {requirement.label}"
    if roll is None:
        text = (
            f"{lead} is for {build.params.DEPTH_WORD} {span_text(requirement.depth)}, and this is {build.difficulty}."
        )
        inquiry.note("requirement-depth", text, of_recipe=True)
    elif not requirement.applies(build.difficulty, build.flags):
        missing = [f"needs the flag {flag}" for flag in requirement.when if flag not in build.flags]
        lifting = [f"is lifted by the flag {flag}" for flag in requirement.unless if flag in build.flags]
        inquiry.note("requirement-flags", f"{lead} {', and '.join(missing + lifting)}.", of_recipe=True)
    elif not roll.holds:
        inquiry.note("requirement-chance", f"{lead} {roll.text}.", of_recipe=True)


class RequiredFile(NamedTuple):
    """One machine or room that a level must hold."""

    source: Source
    requirement: Requirement
    asker: Plan[Params]
    key: KeyPath
    """The plan of the recipe that requires it, and the requirement's place in that recipe."""
    chance: Chance

    @property
    def why(self) -> str:
        return f"the recipe requires it{' once a run' if self.requirement.once else ''}"

    def failure(self, build: Build[Params], rejection: Rejection, fix: str) -> ContentError:
        message = f"The required {self.requirement.noun}, '{self.source.id}', cannot be placed: {rejection.clause}."
        return build.failure("unmet-requirement", message, fix, self.key, self.asker)


class RequiredFiles:
    """What the requirements say about one of the folders that a level's generator `meets`."""

    def __init__(self, build: Build[EncounterParams], folder: str) -> None:
        self._build, self._sources = build, build.plan.library.folder(folder)
        self.files: list[RequiredFile] = []
        """One entry for each copy that the level must hold. A forced file stands in for its first copy."""
        self.rationed: dict[Source, Rejection] = {}
        """The files that only a `once` requirement may place, each with the words that turn it down in a race."""
        self.decisions: list[Decision] = []
        subject = build.inquiry(folder).subject
        for once in once_requirements(build, folder):
            requirement = once.dealt.requirement
            source = self._sources[requirement.name]
            self.rationed[source] = Rejection(source.id, "once", f"is kept for a requirement that {once.fate}")
            self.decisions += once.decisions
            if once.is_due:
                chance = build.chance.about("once", requirement.subject(build.plan.library))
                self._add(requirement, once.dealt.asker, once.dealt.key, chance)
            elif source is subject:
                note_once(build, once)
        if any(each.folder == folder for each in build.params.require):
            self._roll(
                folder, list(build.params.rolled_requirements(build.plan.library, build.chance, build.difficulty))
            )
        if met := next((each for each in self.files if each.source is build.forced(folder)), None):
            self.files.remove(met)

    def _roll(self, folder: str, rolled: Sequence[Rolled]) -> None:
        build, rolls = self._build, {each.position: each for each in rolled}
        for position, requirement in enumerate(build.params.require):
            if requirement.folder != folder or requirement.once:
                continue
            roll = rolls.get(position)
            if self._sources[requirement.name] is build.inquiry(folder).subject:
                note_unheld(build, requirement, roll)
            if roll and requirement.suits(build.flags):
                self.decisions += roll.decisions()
                if roll.holds:
                    self._add(requirement, build.plan, ("require", position), roll.chance)

    def _add(self, requirement: Requirement, asker: Plan[Params], key: KeyPath, chance: Chance) -> None:
        """Add a requirement's copies. Naming a file overrides its weight and tags, but not its depths or flags."""
        build, source = self._build, self._sources[requirement.name]
        copies = [RequiredFile(source, requirement, asker, key, chance.about(n)) for n in range(requirement.count)]
        barred = build.plan.exclusion(source, build.difficulty, build.flags, any_tags=True)
        if barred := barred or (None if requirement.once else self.rationed.get(source)):
            raise copies[0].failure(build, barred, f"Change the {requirement.noun}, or narrow the requirement.")
        self.files += copies
