"""The working copy on which a rule plays out. Nothing in it is real until the service saves it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, TypeVar

from bot.core import events
from bot.core.bonuses import BonusLapsed
from bot.core.choosing import Choice, Chooser, Chose, TookFirst
from bot.core.events import Event, Told
from bot.core.rolls import Bonuses, Roll, Save
from bot.core.rolls.dice import Dice, LiveDice
from bot.core.rolls.twice import Keep, Twice, roll_twice
from bot.core.sheet import BONUS_NAME_LIMIT, Cause, Condition, Decision, Mark, Sheet
from bot.core.system import System
from bot.core.tables import Row, Table
from bot.core.tables.dice import Draw
from bot.core.tables.draws import RowDraw, RowPick
from bot.core.text import clip
from bot.core.text.labels import labelled
from bot.core.world import World

S = TypeVar("S", bound=Sheet)
R = TypeVar("R")
Fills = Mapping[str, Mapping[str, Any]]
CONFIRM = labelled("Confirm", "Confirm")


class Question(Exception):
    """The rule needs an answer first. It is run again from the start once there is one.

    `risk` is the choice whose odds are shown with the question, and which `odds` assumes. `fills`
    are further buttons, each with the options that it changes in place of an answer.
    """

    def __init__(
        self,
        about: Sequence[Event],
        choices: Sequence[str],
        risk: str | None,
        fills: Fills | None = None,
    ) -> None:
        self.about, self.choices, self.risk = tuple(about), tuple(choices), risk
        self.fills = {key: fill for key, fill in (fills or {}).items() if key not in choices}


@dataclass
class Scene(Generic[S]):
    """One character's part in one action or dawn. Give it copies of the sheet and the world."""

    system: System[S]
    sheet: S
    world: World
    dice: Dice
    # The one-off bonus, until the first save takes it.
    modifier: int = 0
    # Whether what is told from now on is known to the GMs alone.
    secret: bool = False
    # Whether the whole action is kept between the roller and the GMs.
    private: bool = False
    by_gm: bool = False
    at_dawn: bool = False
    answers: Sequence[str] = ()
    # The sheets of characters that the options name, by key, to read but not to change.
    others: Mapping[str, S] = field(default_factory=dict)
    # At dawn and in a GM's action: the sheets of all whom everyone can see, only to read.
    company: Sequence[S] = ()
    # For `/gm condition`: the beings that the ledger has met, newest first.
    met: Sequence[Cause] = ()
    key: str = ""
    # Whether the character exists only for the GMs.
    hidden: bool = False
    told: list[Told] = field(default_factory=list)
    # At dawn: a cast still waits for its dice, so the day earns no reward for not casting.
    cast_waits: bool = False
    # Which of two throws counts, until the first check takes it.
    twice: Keep | None = None
    # In a forecast, where what an action leaves on the sheet matters to the next one.
    looks_ahead: bool = False
    # None where nobody can be asked to choose, as at dawn and in the odds.
    chooser: Chooser | None = None

    @property
    def today(self) -> int:
        """The character's own day. At dawn, it is the day that is ending."""
        return self.world.day_for(self.sheet)

    @property
    def unseen(self) -> bool:
        """Whether the action is hidden from other players, and so must leave no public trace."""
        return self.secret or self.private

    def as_told(self, sheet: S) -> S:
        """The sheet without its secrets, unless the scene is now telling only the GMs."""
        return sheet if self.secret else sheet.redacted()

    def tell(self, event: Event) -> None:
        self.told.append(Told(event, self.secret))

    @contextmanager
    def secretly(self, secret: bool = True) -> Iterator[None]:
        """Hide the events and conditions of a block from players."""
        outer, self.secret = self.secret, self.secret or secret
        try:
            yield
        finally:
            self.secret = outer

    def roll(self, roll: Roll[R]) -> R:
        reading, record = self.dice.roll(roll)
        if record:
            self._tell_roll(record)
        return reading

    def _tell_roll(self, record: Event) -> None:
        self.tell(record)
        while isinstance(self.dice, LiveDice) and self.dice.remarks:
            self.tell(self.dice.remarks.pop(0))

    def check(self, roll: Roll[R]) -> R:
        """As `roll`, for one that has a `rank`. The action's first may be rolled twice."""
        keep, self.twice = self.twice, None
        if not keep:
            return self.roll(roll)
        if not isinstance(self.dice, LiveDice):
            return self.roll(Twice(roll.name, roll, keep))
        return roll_twice(self.dice, roll, keep, self._tell_roll)

    def save(self, save: Save) -> bool:
        """Roll a saving throw, which is a check, with the bonuses that are due."""
        if bonuses := self.take_bonuses():
            save = replace(save, bonuses=(*save.bonuses, *bonuses))
        return self.check(save)

    def take_bonuses(self) -> Bonuses:
        """What the next check adds, by name. The one-off modifier is handed over only once."""
        modifier, self.modifier = self.modifier, 0
        standing = tuple((clip(name, BONUS_NAME_LIMIT), n) for name, n in self.sheet.bonuses)
        return (*standing, ("modifier", modifier)) if modifier else standing

    def draw(self, name: str, table: Table, *, flavour: bool = True) -> int:
        """Roll a table's own dice, for the number to give to `table.at`."""
        if flavour and table.acts:
            return self.roll_on(RowDraw(name, table.die, table=table))
        return self.roll(Draw(name, table.die, flavour))

    def roll_on(self, draw: RowDraw) -> int:
        """Make a draw. The odds tell its rows apart only as far as these rules do."""
        if not (isinstance(self.dice, LiveDice) or self.system.marks_add_up(self.world)):
            kind = partial(self.system.row_kind, self.sheet.model_copy(), self.world, draw.table)
            draw = replace(draw, kind=kind)
        return self.roll(draw)

    def pick_row(self, name: str, rows: Sequence[Row], *, flavour: bool = True) -> Row:
        """Pick among some of a table's rows, by the odds that the table gives them."""
        weights = tuple(row.weight for row in rows)
        return rows[self.roll(RowPick(name, weights, flavour, rows=rows, tables=self.world.tables))]

    def fresh_row(self, name: str, rows: Sequence[Row], *, flavour: bool = True) -> Row:
        """Pick a row, passing over those already on the sheet while any other is left."""
        held = {mark.row_name for mark in self.sheet.marks}
        fresh = [row for row in rows if row.name not in held]
        return self.pick_row(name, fresh or rows, flavour=flavour)

    def ask(
        self,
        about: Sequence[Event],
        choices: Sequence[str],
        risk: str | None = None,
        fills: Fills | None = None,
    ) -> str:
        """The key of the user's choice among at most three. Ask before rolling anything."""
        for answer in self.answers:
            if answer in choices:
                return answer
        raise Question(about, choices, risk, fills)

    def choose(self, choice: Choice, question: str = "") -> str:
        """The label that is chosen or, if nobody can be asked, the first. It is told as well."""
        answer = self.chooser and self.chooser.answer(choice)
        label = answer or next(iter(choice.options))
        self.tell((Chose if answer else TookFirst)(question, label, choice.for_gm))
        return label

    def confirm(self, *about: Event) -> None:
        self.ask(about, [CONFIRM], CONFIRM)

    def leave_open(self, kind: str, subject: str = "", number: int = 0) -> None:
        """Put a decision to the player or the GM, to be answered after this action."""
        decision = Decision(kind, subject, number, self.today)
        if decision not in self.sheet.decisions:
            self.sheet.decisions += (decision,)

    def close(self, decisions: Iterable[Decision]) -> None:
        closed = set(decisions)
        self.sheet.decisions = tuple(d for d in self.sheet.decisions if d not in closed)

    def set_score(self, score: int, lost_to_cap: int = 0) -> None:
        before, self.sheet.score = self.sheet.score, score
        if before != score or lost_to_cap:
            self.tell(self.system.score_changed(self.sheet, before, lost_to_cap))

    @property
    def crest(self) -> int:
        """The score now, or any higher that it rose to before a rule brought it back down."""
        highest = self.sheet.score
        for event, _ in self.told:
            if isinstance(event, events.ScoreChanged) and event.after > event.before:
                highest = max(highest, event.after)
        return highest

    def set_pool(self, pool: int) -> None:
        before, self.sheet.pool = self.sheet.pool, pool
        if before != pool:
            self.tell(events.PoolChanged(self.system.pool_name or "Pool", before, pool))

    def add_mark(self, mark: Mark, noun: str | None = None) -> None:
        self.sheet.marks += (mark,)
        noun = noun or self.system.mark_noun
        text = mark.name, mark.description, mark.effect
        self.tell(events.MarkGained(noun, *text, mark.number, mark.bonus))

    def remove_marks(self, marks: Iterable[Mark], noun: str | None = None) -> None:
        kept = list(self.sheet.marks)
        for mark in marks:
            kept.remove(mark)
            self.tell(events.MarkLost(noun or self.system.mark_noun, mark.name))
        self.sheet.marks = tuple(kept)

    def afflict(
        self,
        name: str,
        detail: str = "",
        days: int | None = None,
        *,
        secret: bool = False,
        bonus: int | None = None,
        cause: Cause | None = None,
    ) -> None:
        """Give or renew a condition. With `days=1` it lasts until the next dawn.

        A `secret` condition is known to the GMs alone, and has no bonus. Any other keeps the bonus
        that it has, unless it is given one.
        """
        if bonus is None:
            bonus = held.bonus if (held := self.sheet.condition(name)) else 0
        bonus = 0 if secret else bonus
        until = None if days is None else self.today + days - (0 if self.at_dawn else 1)
        kept = (condition for condition in self.sheet.conditions if condition.name != name)
        self.sheet.conditions = (*kept, Condition(name, detail, until, secret, bonus, cause))
        with self.secretly(secret):
            self.tell(events.ConditionGained(name, detail, bonus))

    def relieve(self, name: str, *, lapsed: bool = False) -> None:
        """End a condition, if it is held."""
        if held := self.sheet.condition(name):
            self.sheet.conditions = tuple(c for c in self.sheet.conditions if c is not held)
            with self.secretly(held.secret):
                self.tell(events.ConditionLapsed(name) if lapsed else events.ConditionEnded(name))
            # A button that went would give a secret condition's end away.
            if self.sheet.decisions and not held.secret:
                over = {one.kind for one in self.system.decisions if one.ends_with == name}
                self.close(one for one in self.sheet.decisions if one.kind in over)

    def lapse(self) -> None:
        """End the conditions whose last day this is, at dawn or on a rest."""
        for condition in self.sheet.conditions:
            if condition.until is not None and condition.until <= self.today:
                self.relieve(condition.name, lapsed=True)

    def lapse_bonuses(self) -> None:
        """End the standing bonuses whose last day this is, at dawn."""
        for bonus in self.sheet.standing_bonuses:
            if bonus.until is not None and bonus.until <= self.today:
                held = self.sheet.standing_bonuses
                self.sheet.standing_bonuses = tuple(one for one in held if one is not bonus)
                self.tell(BonusLapsed(bonus.name))


def mark_from(row: Row, source: str, number: int = 0, tier: int = 0) -> Mark:
    return Mark(row.name, row.description, row.effect, source, number, tier, bonus=row.bonus)
