"""Playing a file's steps on a scene."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import repeat

from bot.core import events as common
from bot.core.choosing import ChoiceWanted
from bot.core.drawing import RowShown
from bot.core.formula import tree
from bot.core.formula.tree import NUMBER_LIMIT, PastLimit
from bot.core.scene import Scene
from bot.core.sheet import SCORE_LIMIT
from bot.core.text import minus
from bot.rules.house import events, spell_counts
from bot.rules.house.file.fields import SpellName, Written
from bot.rules.house.file.steps.step import Step
from bot.rules.house.file.steps.words import title
from bot.rules.house.interpreter.needs import NeedsByWorld
from bot.rules.house.interpreter.reasons import Reasons
from bot.rules.house.interpreter.rolling import Roller
from bot.rules.house.interpreter.values import Values
from bot.rules.house.sheet import LOST, HouseSheet, stats_in, stats_text

# Branches, routines and thresholds inside one another.
DEPTH_LIMIT = 100
# How many tests one action or dawn explains.
REASONS_LIMIT = 50
_UNEXPLAINED = nullcontext()
_TRACKS = common.ScoreChanged, common.PoolChanged
_CHANGES = (
    *_TRACKS,
    common.MarkGained,
    common.MarkLost,
    common.ConditionGained,
    common.ConditionEnded,
    RowShown,
    events.StatChanged,
    events.Cleared,
)


class PastLimitOnLine(PastLimit):
    """A limit, with the line of the file that passed it."""

    def __init__(self, line: int, why: str) -> None:
        super().__init__(line, why)
        self.line, self.why = line, why

    def __str__(self) -> str:
        return (
            f"Line {self.line} of the house rules passed a limit, so nothing changed. {self.why} "
            "A GM can mend it with `/house import`."
        )


def _within(number: int, low: int, high: int = NUMBER_LIMIT) -> int:
    return min(max(number, low), high)


class Run(Roller):
    """One action, dawn or GM's change, for a sheet that has every stat."""

    def __init__(self, scene: Scene[HouseSheet], values: Values, needs: NeedsByWorld) -> None:
        super().__init__(scene, values, needs)
        self.words, self._file = values.rules.words, values.rules.file
        self._in_threshold = False
        self._depth = self._tests_open = self._worded = 0
        self._explained: set[events.Reason] = set()
        self._playing: Sequence[Step] = ()

    def play(self, steps: Sequence[Step], points: int | None = None) -> None:
        """Run the steps, move the score by a GM's `points` if there are any, and test the end."""
        self._playing = steps
        try:
            self.steps(steps)
            if points is not None:
                self.move_score(points)
            if (end := self._file.end) and not self.scene.sheet.has(LOST) and self.holds(end):
                with self._testing(end, True):
                    self.scene.afflict(LOST)
        except PastLimit as limit:
            raise PastLimitOnLine(self.line, str(limit)) from None

    def steps(self, steps: Sequence[Step]) -> None:
        if self._depth == DEPTH_LIMIT:
            raise PastLimit(f"Steps may be at most {DEPTH_LIMIT} deep inside one another.")
        self._depth += 1
        for step in steps:
            self.line = step.line
            self.spend(1)
            step.run(self)
        self._depth -= 1

    def other_actions(self) -> list[str]:
        """The file's actions, less the one that is being taken."""
        return [name for name, steps in self._file.actions.items() if steps is not self._playing]

    def branch(self, test: Written, then: Sequence[Step], other: Sequence[Step]) -> None:
        """Play one list of steps or the other."""
        held = self.holds(test, "Chance")
        steps = then if held else other
        usual = self._tests_open and not held and test.formula.tree in self.values.rules.switches
        with self._testing(test, held) if steps and not usual else _UNEXPLAINED:
            self._tests_open += 1
            self.steps(steps)
            self._tests_open -= 1

    def explaining(self, amount: Written) -> AbstractContextManager[None]:
        """Around a change by a formula, which may hold tests of its own."""
        if not (self.live and any(term.op == "if" for term in self.values.rules.terms(amount))):
            return _UNEXPLAINED
        return self._because(self._reasons().of_amount(amount.formula.tree))

    def _testing(self, test: Written, held: bool) -> AbstractContextManager[None]:
        if not self.live:
            return _UNEXPLAINED
        return self._because(self._reasons().of_test(test.formula.tree, held))

    def _reasons(self) -> Reasons:
        return Reasons(self.values, self.scene.unseen + self.scene.secret)

    @contextmanager
    def _because(self, reasons: Iterable[events.Reason]) -> Iterator[None]:
        """Tell the reasons ahead of a block's events, if it shows a change or puts a choice."""
        start, asks = len(self.scene.told), False
        try:
            yield
        except ChoiceWanted:
            asks = True
            raise
        finally:
            # A prompt shows the story so far, so this holds for a block that waits for a die too.
            if self._worded < REASONS_LIMIT:
                self._tell_reasons(start, reasons, asks)

    def _tell_reasons(self, start: int, reasons: Iterable[events.Reason], asks: bool) -> None:
        told = self.scene.told
        shown = [(at, e) for at, (e, _) in enumerate(told[start:], start) if not e.unlisted]
        if not (asks or any(isinstance(event, _CHANGES) for _, event in shown)):
            return
        self._worded += 1
        found = tuple(one for one in dict.fromkeys(reasons) if one not in self._explained)
        if not found:
            return
        self._explained.update(found)
        # A card moves the tracks to its top, so reasons with only those between share a line.
        at, inner = next((pair for pair in shown if not isinstance(pair[1], _TRACKS)), (0, None))
        if isinstance(inner, events.Because):
            found += inner.reasons
            del told[at]
        told.insert(start, common.Told(events.Because(found), self.scene.secret))

    def routine(self, name: str) -> None:
        self.steps(self._file.routines[name])

    def repeat(self, name: str, times: int) -> None:
        for _ in range(times):
            self.routine(name)

    def shown(self, written: Written) -> str:
        """What stands in place of a value in braces. A dial's dice are not rolled."""
        if isinstance(written, SpellName) and not self.values.rules.has_own_spell:
            return self.values.spell or "the spell"
        self._begin(written)
        left = self._known(written.formula.tree)
        return minus(left) if isinstance(left, int) else tree.written(left)

    def clear(self, name: str) -> None:
        """Put a spell counter back to 0 for every spell."""
        self.spend(len(self.scene.sheet.spell_counts) // 50)
        spell_counts.clear(self.scene, name, unlisted=name in self._file.unlisted)

    def assign(self, name: str, written: Written) -> None:
        """Set the score, the pool, a stat, a counter or a spell counter."""
        scene, sheet = self.scene, self.scene.sheet
        self.spend(2 + (len(sheet.counters) + sheet.stats.count("=")) // 5)
        after = _within(self.number(written, self.words.label(name)), -NUMBER_LIMIT)
        if name == "score":
            self.move_score(after - sheet.score)
        elif name == "pool":
            scene.set_pool(max(after, 0))
        elif name in self._file.stats:
            if (before := self.values.stat(name) or 0) != after:
                sheet.stats = stats_text({**stats_in(sheet.stats), name: after})
                scene.tell(events.StatChanged(title(name), before, after))
        elif name in self._file.spell_counters:
            self._count_for_spell(name, after)
        else:
            # A counter that every cast or dawn sets to the same number is not worth a line.
            is_cast_or_dawn = self._playing is self._file.cast or self._playing is self._file.dawn
            usual = is_cast_or_dawn and isinstance(written.formula.tree, int)
            self.count(name, after, tell=not usual or name in self._file.unlisted)

    def count(self, name: str, after: int, *, tell: bool) -> None:
        """Set a counter."""
        sheet = self.scene.sheet
        if (before := self.values.counter(name)) != after:
            counters = {**dict(sheet.counters), name: after}
            sheet.counters = tuple(sorted(pair for pair in counters.items() if pair[1]))
            if tell:
                self.scene.tell(self._counted(name)(title(name), before, after))

    def _count_for_spell(self, name: str, after: int) -> None:
        if (spell := self.values.spell) is None:
            raise PastLimit("It sets a spell counter, and no spell is in hand.")
        self.spend(len(self.scene.sheet.spell_counts) // 20)
        if (before := self.values.spell_counter(name)) != after:
            # The card must not give away what a secret cast had counted.
            known = spell_counts.known(self.scene, name, spell)
            with self.scene.secretly(known == after):
                shown = before if known == after else known
                self.scene.tell(self._counted(name)(f"{title(name)} ({spell})", shown, after))
            spell_counts.write(self.scene, name, spell, after)

    def _counted(self, name: str) -> type[events.Counted]:
        return events.CountedUnlisted if name in self._file.unlisted else events.Counted

    def move_score(self, points: int) -> None:
        """Gain or lose, within 0 and the cap, and run the thresholds that a gain reaches."""
        scene, before, size = self.scene, self.scene.sheet.score, self.values.rules.size
        # Drawing the track works these out.
        self.spend(2 * (size(self._file.cap) + size(self._file.end)))
        if points <= 0:
            scene.set_score(max(before + points, 0))
            return
        cap = self.number(self._file.cap) if self._file.cap else SCORE_LIMIT
        after = _within(min(before + points, cap), before)
        scene.set_score(after, min(before + points - after, NUMBER_LIMIT))
        if after > before and not self._in_threshold:
            self._run_thresholds(before, after)

    def _run_thresholds(self, before: int, after: int) -> None:
        values, crossed = self.values, []
        for index, threshold in enumerate(self._file.thresholds):
            if threshold.do and (size := self.number(threshold.score)) > 0:
                lowest = (before // size + 1) * size
                highest = after if threshold.every else min(after, size)
                crossed.append(zip(range(lowest, highest + 1, size), repeat(index)))
        outer = values.rolls, self.takes_bonuses
        self._in_threshold, self.takes_bonuses = True, False
        for reached, index in heapq.merge(*crossed):
            # An earlier threshold has lowered the score below this one, and all that follow.
            if reached > self.scene.sheet.score:
                break
            values.rolls, values.reached = {}, reached
            threshold = self._file.thresholds[index]
            with (
                self._because(self._reasons().of_threshold(threshold, reached))
                if self.live
                else _UNEXPLAINED
            ):
                self.steps(threshold.do)
        self._in_threshold = False
        values.rolls, self.takes_bonuses = outer
        if (now := self.scene.sheet.score) < after:
            self.scene.tell(events.FellBack(self._file.score, after, now))
