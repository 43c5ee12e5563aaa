"""Checks on the order of play: every action ends, and no refusal takes back a die or an answer."""

from collections.abc import Collection, Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from bot.core.text import quote
from bot.rules.house.file.faults import Fault
from bot.rules.house.file.steps.step import Step, every_step
from bot.rules.house.rules import Rules


def check_circles(rules: Rules) -> None:
    """Those that pass through a routine. Tables alone are checked as they are read."""
    leads = {
        name: {led: step for step in every_step(steps) for led in rules.routines_of(step)}
        for name, steps in rules.file.routines.items()
    }
    try:
        TopologicalSorter(leads).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        steps = [leads[name][following] for name, following in pairwise(circle)]
        names = [
            n for name, s in zip(circle, steps, strict=False) for n in (name, s.may.table) if n
        ]
        raise Fault(
            steps[-1].line,
            f"This leads round in a circle: {' → '.join(map(quote, (*names, circle[0])))}. "
            "Break it. To repeat a routine, give `run` a number of `times`.",
        ) from None


def check_refusals(rules: Rules) -> None:
    file = rules.file
    for step in (*rules.played(file.dawn), *rules.fired):
        if step.may.refuse:
            cause = "Nothing can be refused at dawn, or in a threshold's `do`. Use `if` and `say`."
            raise Fault(step.line, cause)
    for table, routines in rules.row_routines.items():
        for step in rules.played(step for name in routines for step in file.routines[name]):
            if step.may.refuse:
                cause = f"A `refuse` may not follow a row, and one of {quote(table)} leads here."
                raise Fault(step.line, f"{cause} Use `if` and `say`.")
    dice = [name for name, default in file.inputs.items() if default.formula.has_dice]
    for steps in (file.cast, *file.actions.values()):
        check_refusals_in(rules, steps, dice)


def check_refusals_in(rules: Rules, action: Iterable[Step], dice: Collection[str]) -> None:
    """Refuse a `refuse` that can follow a die or a question. `dice` are the rolled inputs."""

    def throws(step: Step) -> bool:
        rolled = (written for written in step.formulas if written not in step.may.show)
        rolls = step.may.draw or step.may.ask or any(map(rules.has_dice, rolled))
        return rolls or not rules.names(step.formulas).isdisjoint(dice)

    gains_roll = any(map(throws, rules.fired))
    played = rules.played(action)
    throwing = {id(s) for s in played if throws(s) or (gains_roll and s.may.raise_score)}

    def follow(steps: Iterable[Step], rolled: Step | None) -> Step | None:
        """A step that may have thrown a die or asked, by the end of these steps."""
        for step in steps:
            _refuse_after(rolled, [step])
            if id(step) in throwing:
                rolled = rolled or step
            for name in rules.routines_of(step):
                inside = rules.played(rules.file.routines[name])
                after = rolled or next((one for one in inside if id(one) in throwing), None)
                _refuse_after(after if step.may.repeat else rolled, inside)
                rolled = after
            ends = [follow(branch, rolled) for branch in step.may.branches]
            rolled = next(filter(None, reversed(ends)), rolled)
        return rolled

    if any(step.may.refuse for step in played):
        follow(action, None)
        for name in dict.fromkeys(step.may.routine for step in played if step.may.routine):
            follow(rules.file.routines[name], None)


def _refuse_after(rolled: Step | None, steps: Iterable[Step]) -> None:
    refusal = next((step for step in steps if step.may.refuse), None) if rolled else None
    if rolled and refusal:
        what, does = ("a question", "ask") if rolled.may.ask else ("a die", "roll")
        raise Fault(
            refusal.line,
            f"A `refuse` may not follow {what}, and line {rolled.line} can {does} one. Move it "
            "above that step, or use `say`.",
        )
