"""For the odds: between a routine's repeats, paths that will play alike go on as one."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import cast

from bot.core.paths import PathDice
from bot.core.scene import Scene
from bot.rules.house.file.steps.step import Step
from bot.rules.house.interpreter.needs import NeedsByWorld, held
from bot.rules.house.interpreter.run import Run
from bot.rules.house.interpreter.values import Values
from bot.rules.house.sheet import HouseSheet


class MergingRun(Run):
    """Without it, a routine that can go 100 ways goes a million when it is played three times."""

    def __init__(self, scene: Scene[HouseSheet], values: Values, needs: NeedsByWorld) -> None:
        super().__init__(scene, values, needs)
        self._dice = cast(PathDice, scene.dice)
        # The steps that are under way, outermost first.
        self._open: list[Step] = []
        # The position of each in its list and, after one that repeats, minus the repeats left.
        self._place: list[int] = []

    def steps(self, steps: Sequence[Step]) -> None:
        for index, step in enumerate(steps):
            self._open.append(step)
            self._place.append(index)
            super().steps([step])
            self._open.pop()
            self._place.pop()

    def repeat(self, name: str, times: int) -> None:
        # A draw or a gain that has led here has more to do afterwards, which no state records.
        may_meet = all(step.may.branches or step.may.routine for step in self._open)
        for left in range(max(times, 0), -1, -1):
            self._place.append(-left)
            if may_meet:
                self._dice.meet(tuple(self._place), partial(self._state, name))
            if left:
                self.routine(name)
            self._place.pop()

    def _state(self, routine: str) -> Hashable:
        """All that the rest of the action can depend on, but how many repeats are left."""
        scene, sheet, values, rules = self.scene, self.scene.sheet, self.values, self.values.rules
        read = self._needs.between_repeats(routine)
        named = (*sheet.counters, *values.inputs.items(), *values.rolls.items())
        return (
            tuple(map(id, self._open)),
            (sheet.score, scene.crest, self._needs.is_read("pool") and sheet.pool),
            (sheet.stats, sheet.spell_counts, frozenset(pair for pair in named if pair[0] in read)),
            sheet.marks if rules.looks_at_marks else "marks" in read and len(sheet.marks),
            frozenset(
                (one.name, one.secret)
                for one in sheet.conditions
                if held(one.name) in read or one.name in rules.relieved
            ),
            # A condition that is renewed keeps its bonus, so the names matter too.
            self.takes_bonuses and tuple(sheet.bonuses),
            self._by_chance,
        )
