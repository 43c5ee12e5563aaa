"""Changes that a GM, or a player, makes to a sheet in any system."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from bot.core.drawing import Drawn, follow
from bot.core.errors import Refusal, Unclear
from bot.core.events import Event
from bot.core.options import Options, name_option, option
from bot.core.rolls.dice import LiveDice
from bot.core.scene import Scene
from bot.core.sheet import BONUS_LIMIT, HIGHEST_SCORE, Cause, Condition, Mark, Sheet
from bot.core.system import Action
from bot.core.tables import AGAIN, Row, Table
from bot.core.text import (
    TEXT_LIMIT,
    called,
    escape,
    fold,
    less_article,
    match,
    offered,
    quote,
    resembling,
    signed,
    suggest,
    with_accents,
)
from bot.core.world import World

ADJUST_LIMIT = 1000
MARK_LIMIT = 500
CONDITION_LIMIT = 25


class Corrected(Event, kind="Corrected"):
    leads = True
    reason: str = ""

    def line(self) -> str:
        return "is changed by the GM" + (f": {self.reason}" if self.reason else "")


class Adjusted(Event, kind="Adjusted"):
    leads = True
    points: int
    reason: str = ""

    def line(self) -> str:
        return f"takes {signed(self.points)} from the GM" + (self.reason and f": {self.reason}")


class Reworded(Event, kind="Reworded"):
    leads = True
    old_name: str
    name: str
    description: str

    def line(self) -> str:
        renamed = f" as **{self.name}**" if self.name != self.old_name else ""
        text = f"\n> {self.description}" if self.description else ""
        return f"rewords *{self.old_name}*{renamed}{text}"


class Retired(Event, kind="Retired"):
    leads = True
    retired: bool

    def line(self) -> str:
        return "retires, and takes no more dawns" if self.retired else "returns to play"


class DeathAsked(Event, kind="DeathAsked"):
    leads = True
    wording = "will be **dead**, and take no more dawns."


def _suggest_marks(typed: str, world: World, sheet: Sheet | None) -> list[str]:
    return suggest(typed, [offered(mark.name) for mark in sheet.marks]) if sheet else []


def _reason() -> Any:
    return option("Why, for the history", "", length=TEXT_LIMIT)


def _bonus() -> Any:
    about = "What it adds to saves and checks, such as -2"
    return option(about, None, low=-BONUS_LIMIT, high=BONUS_LIMIT)


class SetOptions(Options):
    score: int | None = option("The new score", None, low=0, high=HIGHEST_SCORE)
    pool: int | None = option("The new pool, where there is one", None, low=0, high=HIGHEST_SCORE)
    reason: str = _reason()


class AdjustOptions(Options):
    points: int = option("A gain, or a loss such as -2", low=-ADJUST_LIMIT, high=ADJUST_LIMIT)
    reason: str = _reason()


class AddMarkOptions(Options):
    name: str | None = option("A row, or your own words (default: roll)", None, length=200)
    description: str = option("What it looks like", "", length=TEXT_LIMIT)
    table: str | None = name_option("The table to take it from", None)
    bonus: int | None = _bonus()


class RemoveMarkOptions(Options):
    name: str = option("The mark to take away", length=200, suggest=_suggest_marks)


class ConditionOptions(Options):
    name: str = name_option("The rules' word for it, or your own")
    on: bool = option("False ends it", True)
    detail: str = option("Words to follow it: by the Lamplighter", "", length=200)
    days: int | None = option("Dawns until it ends by itself", None, low=1, high=10_000)
    bonus: int | None = _bonus()


class DescribeOptions(Options):
    mark: str = option("The mark to reword", length=200, suggest=_suggest_marks)
    description: str | None = option("How it looks now", None, length=TEXT_LIMIT)
    name: str | None = name_option("A new name for it", None)


class RetireOptions(Options):
    on: bool = option("False brings them back", True)


def set_numbers(scene: Scene[Any], options: SetOptions) -> None:
    if options.score is None and options.pool is None:
        raise Refusal("Give a `score`, a `pool` or both.")
    if options.pool and not scene.system.pool_name:
        raise Refusal(f"{scene.system.title} has no pool. Use `score`.")
    scene.system.check_typed(score=options.score, pool=options.pool)
    before = scene.sheet.model_copy()
    scene.tell(Corrected(options.reason))
    if options.score is not None:
        scene.set_score(options.score)
    if options.pool is not None:
        scene.set_pool(options.pool)
    scene.system.settle(scene, before)


def adjust(scene: Scene[Any], options: AdjustOptions) -> None:
    if not options.points:
        raise Refusal("`points` is a gain such as `2` or a loss such as `-2`, not 0.")
    scene.tell(Adjusted(options.points, options.reason))
    scene.system.adjust(scene, options.points)


def mark_tables(scene: Scene[Any]) -> dict[str, Table]:
    """The tables whose rows a character can gain, the system's usual one first."""
    tables, spec = scene.world.tables, scene.system.spec
    return {name: tables[name] for name in tables if spec(name).marks}


def add_mark(scene: Scene[Any], options: AddMarkOptions) -> None:
    if len(scene.sheet.marks) >= MARK_LIMIT:
        raise Refusal(f"A GM can add marks to a sheet until it holds {MARK_LIMIT}.")
    tables = mark_tables(scene)
    if options.table:
        name = match(options.table, tables, "table of marks")
        tables = {name: tables[name]}
    scene.tell(Corrected())
    first = _named_row(tables, options.name) if options.name else _rolled_row(scene, tables)
    # The GM's words and bonus go on the first row that is kept.
    own: dict[str, Any] = {"description": options.description} if options.description else {}
    own |= {} if options.bonus is None else {"bonus": options.bonus}
    if AGAIN not in first.row.then:
        first, own = first._replace(row=replace(first.row, **own)), {}
    for drawn in follow(scene, first, partial(scene.system.play_routine, scene)):
        scene.add_mark(replace(drawn.mark(), **own))
        own = {}


def _named_row(tables: dict[str, Table], name: str) -> Drawn:
    for source, table in tables.items():
        if name.isdecimal() and int(name) in table.die.ways:
            return Drawn(source, table.at(int(name)), int(name))
        if row := table.find(name):
            return Drawn(source, row)
    rows = {row.name: Drawn(source, row) for source, table in tables.items() for row in table.rows}
    return rows.get(with_accents(name, rows, "row")) or Drawn("", Row(name))


def _rolled_row(scene: Scene[Any], tables: dict[str, Table]) -> Drawn:
    if not tables:
        raise Refusal("These rules have no table of marks to roll on. Give the mark a `name`.")
    source, table = next(iter(tables.items()))
    spec = scene.system.spec(source)
    typed = isinstance(scene.dice, LiveDice) and scene.dice.typed.rest
    if not (typed or spec.die):
        return Drawn(source, scene.fresh_row("Mark", table.rows))
    face = scene.draw(source.capitalize(), table)
    return Drawn(source, table.at(face), face)


def _held(scene: Scene[Any], typed: str) -> Mark:
    marks: dict[str, Mark] = {mark.name: mark for mark in scene.sheet.marks}
    return marks[match(typed, marks, f"{scene.system.mark_noun} on that sheet")]


def remove_mark(scene: Scene[Any], options: RemoveMarkOptions) -> None:
    scene.tell(Corrected())
    scene.remove_marks([_held(scene, options.name)])


def _condition_meant(scene: Scene[Any], typed: str, held: list[str]) -> str:
    """Any word will do, but one near the rules' own may be a slip, unless it is quoted."""
    name, own = fold(typed), dict.fromkeys([*scene.system.conditions, "dead", "retired"])
    if name not in held and (quoted := re.fullmatch(r'["“„](.*\S)["”“]', name)):
        return quoted[1].strip()
    name = with_accents(name, [*held, *own], "condition")
    if name in held or name in own or not (near := resembling(name, own)):
        return name
    unclear = Unclear(
        f"The rules act on **{escape(near[0])}**, and would ignore {quote(typed)}. "
        "Which do you mean? Nothing has changed yet.",
        typed,
        [*near, f'"{name}"'],
        "name",
    )
    unclear.labels = (*near, name)
    raise unclear


def set_condition(scene: Scene[Any], options: ConditionOptions) -> None:
    held = [condition.name for condition in scene.sheet.conditions]
    if not options.on:
        name = match(options.name, held, "condition on that sheet")
        with scene.secretly(scene.sheet.condition(name).secret):
            scene.tell(Corrected())
            scene.relieve(name)
        return
    name = _condition_meant(scene, options.name, held)
    if name not in held and len(held) >= CONDITION_LIMIT:
        raise Refusal(f"A sheet holds at most {CONDITION_LIMIT} conditions. End one first.")
    if name in ("dead", "retired") and (scene.private or options.days):
        raise Refusal(f"{quote(name)} stops a character's dawns, so it cannot be secret or timed.")
    system = scene.system
    if scene.private and name in system.conditions and name not in system.secrets:
        raise Refusal(
            f"The rules act on {quote(name)} where players see it, so it cannot be secret. "
            "Leave out `secret`, or keep a secret note under a word of your own."
        )
    if name == "dead":
        scene.confirm(DeathAsked())
        scene.close(scene.sheet.decisions)
    # A secret condition stays secret when its detail is changed.
    old = scene.sheet.condition(name) or Condition(name)
    secret = scene.private or old.secret
    bonus = old.bonus if options.bonus is None else options.bonus
    if secret and bonus:
        raise Refusal(
            "A secret condition cannot have a bonus, since the arithmetic of a save would show it. "
            "Give it `bonus:0`, or use a condition that is not secret."
        )
    # Other words may mean another being, who has come today.
    same = name in held and options.detail in ("", old.detail)
    meant = old if same else Condition(name, options.detail, cause=Cause(day=scene.world.day))
    cause = system.cause_of(meant, scene.world)
    if cause and not (same and cause.numbers):
        cause = _as_last_met(scene, cause)
    detail = meant.detail if cause else options.detail
    with scene.secretly(secret):
        scene.tell(Corrected())
        scene.afflict(name, detail, options.days, secret=secret, bonus=bonus, cause=cause)


def _as_last_met(scene: Scene[Any], cause: Cause) -> Cause:
    names = called(less_article(cause.name), [less_article(one.name) for one in scene.met])
    met = (one for one in scene.met if less_article(one.name) in names)
    return replace(next(met, cause), day=cause.day)


def describe(scene: Scene[Any], options: DescribeOptions) -> None:
    if not (options.description or options.name):
        raise Refusal("Give a new `description`, a new `name` or both.")
    old = _held(scene, options.mark)
    new = replace(old, description=options.description or old.description)
    if options.name:
        new = replace(new, name=options.name, first_name=old.row_name)
    scene.sheet.marks = tuple(new if mark is old else mark for mark in scene.sheet.marks)
    scene.tell(Reworded(old.name, new.name, new.description))


def retire(scene: Scene[Any], options: RetireOptions) -> None:
    if options.on == scene.sheet.has("retired"):
        raise Refusal(f"That character is {'already' if options.on else 'not'} retired.")
    scene.tell(Retired(options.on))
    if options.on:
        scene.afflict("retired")
    else:
        scene.relieve("retired")


SET = Action("gm set", "Set a score or pool, rolling nothing", SetOptions, set_numbers, True, False)
ADJUST = Action(
    "gm adjust", "A gain or loss as in play: caps and marks apply", AdjustOptions, adjust, True
)
ADD_MARK = Action(
    "gm mutation add", "Give a mark, from a table or in your words", AddMarkOptions, add_mark, True
)
REMOVE_MARK = Action(
    "gm mutation remove", "Take a mark away", RemoveMarkOptions, remove_mark, True, False
)
CONDITION = Action(
    "gm condition", "Give or end a condition", ConditionOptions, set_condition, True, False
)
DESCRIBE = Action("character describe", "Reword a mark", DescribeOptions, describe, rolls=False)
RETIRE = Action(
    "character retire", "Take a character out of play", RetireOptions, retire, rolls=False
)
CORRECTIONS = {a.name: a for a in (SET, ADJUST, ADD_MARK, REMOVE_MARK, CONDITION, DESCRIBE, RETIRE)}
