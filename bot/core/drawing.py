"""What a row does once it is drawn. Every draw of every system goes through `follow`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

from bot.core.events import Event, row_text
from bot.core.formula import Formula
from bot.core.rolls.dice import LiveDice
from bot.core.scene import Scene, mark_from
from bot.core.sheet import Mark
from bot.core.tables import AGAIN, Row
from bot.core.tables.marked_dice import may_have_dice, plain_dice, replace_marked
from bot.core.tables.trail import ROW_LIMIT, Trail, WholeTrail, roll_name
from bot.core.text import clip, minus

_ROLL_NAME_LIMIT = 40


class RowShown(Event, kind="house.Shown"):
    table: str
    name: str
    description: str = ""
    effect: str = ""
    outcome_wording: ClassVar[str | None] = "A result from {table}"

    def line(self) -> str:
        return f"{self.table}: **{self.name}**" + row_text(self.description, self.effect)


class RolledAgain(RowShown):
    """A row that says to roll again, which is no result itself."""

    outcome_wording = None


class DiceOffered(Event):
    """A row's plain dice. They have no line, since the card has a button for each."""

    quiet = True
    dice: tuple[str, ...]
    wording = ""


class TableMissing(Event):
    table: str
    wording = (
        "⚠ That leads on to **{table}**, a table that this campaign does not have. "
        "A GM can add it with `/table import`."
    )


class RoutineNamed(Event):
    routine: str
    wording = "In play, the routine **{routine}** would follow."


class NoOtherRow(Event):
    table: str
    wording = "⚠ Every row of **{table}** says to roll again, so there is none to give."


class DrawStopped(Event):
    limit: int
    wording = "⚠ One draw gives at most {limit} rows, so it stops here."


class Drawn(NamedTuple):
    table: str
    row: Row
    # The number that gave it, or 0 if it was picked or named.
    number: int = 0
    # Its name in the table, if dice have since been rolled in that name.
    first_name: str = ""

    def mark(self, tier: int = 0) -> Mark:
        mark = mark_from(self.row, self.table, self.number, tier)
        return replace(mark, first_name=self.first_name) if self.first_name else mark

    def shown(self, event: type[RowShown] = RowShown) -> RowShown:
        row = self.row
        return event(roll_name(self.table), row.name, row.description, row.effect)


def follow(
    scene: Scene[Any],
    first: Drawn,
    play: Callable[[str], None] | None = None,
    *,
    last: bool = False,
) -> Iterator[Drawn]:
    """Every row that a draw gives, with its marked dice rolled, for the caller to keep or show.

    `play` is given each routine that a row names. Without it, the routine is only mentioned.
    `last` promises that the action never again asks which marks are held, which speeds its odds.
    """
    yield from _read(scene, first)
    if not first.row.then:
        return
    trail, tables = Trail().after(first.table, first.row), scene.world.tables
    live, planned = isinstance(scene.dice, LiveDice), None
    if not live and ((last and not scene.looks_ahead) or scene.system.marks_add_up(scene.world)):
        planned = iter(scene.roll(WholeTrail("Then", trail, tables)))
    while trail.goes_on:
        lead = trail.waiting[0]
        if draw := lead.draw(tables):
            number = next(planned) if planned else scene.roll_on(draw)
            row = draw.table.at(number)
            trail = trail.after(lead.table, row)
            yield from _read(scene, Drawn(lead.table, row, number))
            continue
        trail = trail.skipped()
        if lead.again:
            scene.tell(NoOtherRow(lead.table))
        elif lead.table not in scene.system.routines:
            scene.tell(TableMissing(lead.table))
        elif play:
            play(lead.table)
        else:
            scene.tell(RoutineNamed(lead.table))
    if trail.waiting:
        scene.tell(DrawStopped(ROW_LIMIT))


def keep(
    scene: Scene[Any], first: Drawn, *, tier: int = 0, noun: str | None = None, last: bool = False
) -> None:
    """Give every row of a draw as a mark. `noun` is for those of the first row's table."""
    for drawn in follow(scene, first, last=last):
        scene.add_mark(drawn.mark(tier), noun if drawn.table == first.table else None)


def use_one(scene: Scene[Any], first: Drawn, use: Callable[[Drawn], None]) -> None:
    """For a rule with room for one row: use the first that its table gives, and show the rest."""
    used = False
    for drawn in follow(scene, first):
        if used or drawn.table != first.table:
            scene.tell(drawn.shown())
        else:
            used = True
            use(drawn)


def _read(scene: Scene[Any], drawn: Drawn) -> Iterator[Drawn]:
    """The row as it is given, or nothing if it says to roll again."""
    row, offered = drawn.row, list[str]()
    # Dice in the text change only its wording, so the odds leave them out.
    if isinstance(scene.dice, LiveDice) and may_have_dice(row.name, row.description, row.effect):
        drawn = drawn if row.verbatim else _with_dice_rolled(scene, drawn)
        offered = plain_dice(row.name, row.description, row.effect)
    if AGAIN in row.then:
        scene.tell(drawn.shown(RolledAgain))
    else:
        yield drawn
    if offered:
        scene.tell(DiceOffered(tuple(offered)))


def _with_dice_rolled(scene: Scene[Any], drawn: Drawn) -> Drawn:
    row = drawn.row
    known_as = clip(replace_marked(row.name, lambda dice: dice.text), _ROLL_NAME_LIMIT)

    def rolled(dice: Formula) -> str:
        return f"{minus(dice.roll(known_as, {}, scene.roll))} ({dice.text})"

    name, description, effect = (
        replace_marked(text, rolled) for text in (row.name, row.description, row.effect)
    )
    return drawn._replace(
        row=replace(row, name=name, description=description, effect=effect),
        first_name="" if name == row.name else row.name,
    )
