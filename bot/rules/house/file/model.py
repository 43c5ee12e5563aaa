"""A whole file, with each key in the right shape. `checks` sees that the keys agree."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Annotated, NamedTuple, Self

from pydantic import Field, PlainValidator, ValidationInfo, model_validator

from bot.core.formula import Formula
from bot.core.formula.tree import walk
from bot.core.tables import Table
from bot.core.text import fold, quote, split_list
from bot.core.text.keyboards import with_counted_d, with_lone_d
from bot.rules.house.file import fields
from bot.rules.house.file.faults import NAMES_LIMIT, Fault
from bot.rules.house.file.fields import F, Section, Sentence, Title, Written
from bot.rules.house.file.outline import Items, Part, Text, is_blank
from bot.rules.house.file.rows import FIRST_FORMAT, LATEST_FORMAT, read_tables
from bot.rules.house.file.steps.step import Step, every_step
from bot.rules.house.file.steps.verbs import VERBS, Steps, goes_with, read_steps
from bot.rules.house.spell_lists import LISTS
from bot.rules.shared.spell_list import SPELLS


class Number(NamedTuple):
    """A stat or a counter. A stat that is asked for has no default."""

    default: int | None
    line: int


class Threshold(Section):
    example = "- at: 6"
    at: F | None = None
    every: F | None = None
    effect: Sentence = ""
    do: Steps = ()

    @classmethod
    def misplaced(cls, key: str) -> str:
        if key.isdecimal():
            return f"Write `- at: {key[:7]}`, with its `effect` or its `do` lined up under `at`."
        return f"`{key}` is a step. Put it under `do`, after a `- `." if key in VERBS else ""

    @property
    def score(self) -> Written:
        written = self.at or self.every
        assert written
        return written

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if bool(self.at) == bool(self.every):
            raise Fault(self.line, "A threshold has either `at` or `every`. Give exactly one.")
        if not (self.effect or self.do):
            raise Fault(self.line, "This threshold is empty. Give it an `effect` or a `do`.")
        return self


def _stats(part: Part) -> dict[str, Number]:
    def stat(given: Part) -> Number:
        asked = isinstance(given, Text) and fold(given.value) == "ask"
        return Number(
            None if asked else fields.number(given, "`ask` or a whole number"), given.line
        )

    return fields.named(part, "will: ask", stat)


def _inputs(part: Part) -> dict[str, Written]:
    def default(given: Part) -> Written:
        if isinstance(given, Text):
            given = replace(given, value=with_lone_d(given.value, ()))
        typed = with_counted_d(fold(given.value)) if isinstance(given, Text) else ""
        if re.search(r"(?<![^\W\d])d[0-9%]", typed):
            written = fields.formula(given)
            if written.formula.has_dice and not any(t.name for t in walk(written.formula.tree)):
                return written
        number = fields.number(given, "dice, or a whole number")
        return Written(Formula(str(number), number), given.line)

    return fields.named(part, "blood: 0", default)


def _listed(part: Part, kind: str, read: Callable[[Part], str], advice: str) -> dict[str, int]:
    """Names in a list or between commas, each with its line."""
    if isinstance(part, Text):
        listed: list[Part] = [replace(part, value=word) for word in split_list(part.value)]
    else:
        listed = part.items if isinstance(part, Items) else [part]
    found: dict[str, int] = {}
    for one in listed:
        if not isinstance(one, Text):
            raise Fault(one.line, advice)
        if (name := read(one)) in found:
            raise Fault(one.line, f"The {kind} {quote(name)} is repeated. Remove one.")
        if len(found) == NAMES_LIMIT:
            raise Fault(one.line, f"There may be at most {NAMES_LIMIT} {kind}s. Remove some.")
        found[name] = one.line
    return found


def _counters(part: Part) -> dict[str, Number]:
    advice = "Counters start at 0, so only list them, as in `[casts]`."
    return {n: Number(0, line) for n, line in _listed(part, "counter", fields.name, advice).items()}


def _unlisted(part: Part) -> dict[str, int]:
    return _listed(part, "counter", fields.name, "Only list the counters: `unlisted: [casts]`.")


def _cures(part: Part) -> dict[str, int]:
    advice = "Only list the actions, as in `cures: [meditate]`. Their steps go under `actions`."
    return _listed(part, "cure", fields.label, advice)


def _figures(part: Part) -> dict[str, Written]:
    return fields.named(part, "Sanity: pow - score", fields.formula, fields.title)


def _spells(part: Part) -> str:
    if (typed := fields.label(part)) not in (*LISTS, "none"):
        cause = f"`spells` is `5e`, `pathfinder` or `none`, not {quote(typed)}."
        raise Fault(part.line, f"{cause} Leave it out to have no list, and remember levels.")
    return typed


def _dials(part: Part) -> dict[str, Written]:
    return fields.named(part, "dc: 10 + level", fields.formula)


def _dawn(part: Part) -> tuple[Step, ...]:
    return read_steps(part) if not (isinstance(part, Items) and is_blank(part)) else ()


def _actions(part: Part) -> dict[str, tuple[Step, ...]]:
    return fields.named(part, "meditate:", read_steps, fields.label)


def _routines(part: Part) -> dict[str, tuple[Step, ...]]:
    return fields.named(part, "fumble:", read_steps, fields.table_name)


def _thresholds(part: Part) -> tuple[Threshold, ...]:
    listed = part.items if isinstance(part, Items) else [] if is_blank(part) else [part]
    if extra := listed[NAMES_LIMIT:]:
        raise Fault(extra[0].line, f"There may be at most {NAMES_LIMIT} thresholds. Remove some.")
    return tuple(map(Threshold.model_validate, listed))


def _format(part: Part) -> int:
    if (number := fields.number(part)) not in (FIRST_FORMAT, LATEST_FORMAT):
        raise Fault(part.line, f"`format` is {FIRST_FORMAT} or {LATEST_FORMAT}. Leave it out.")
    return number


def _tables(part: Part, earlier: ValidationInfo) -> dict[str, Table]:
    return read_tables(part, earlier.data["format"])


class RuleFile(Section):
    example = "name: Thin Ice"
    name: Title
    credit: Sentence = ""
    about: Annotated[tuple[str, ...], PlainValidator(fields.paragraphs)] = ()
    score: Title = "Corruption"
    pool: Title = ""
    level: Title = ""
    spells: Annotated[str, PlainValidator(_spells)] = ""
    stats: Annotated[dict[str, Number], PlainValidator(_stats)] = Field({})
    counters: Annotated[dict[str, Number], PlainValidator(_counters)] = Field({})
    spell_counters: Annotated[dict[str, Number], PlainValidator(_counters)] = Field({})
    unlisted: Annotated[dict[str, int], PlainValidator(_unlisted)] = Field({})
    inputs: Annotated[dict[str, Written], PlainValidator(_inputs)] = Field({})
    figures: Annotated[dict[str, Written], PlainValidator(_figures)] = Field({})
    dials: Annotated[dict[str, Written], PlainValidator(_dials)] = Field({})
    start: F | None = None
    cap: F | None = None
    end: F | None = None
    cast: Steps
    dawn: Annotated[tuple[Step, ...], PlainValidator(_dawn)] = ()
    actions: Annotated[dict[str, tuple[Step, ...]], PlainValidator(_actions)] = Field({})
    cures: Annotated[dict[str, int] | None, PlainValidator(_cures)] = None
    routines: Annotated[dict[str, tuple[Step, ...]], PlainValidator(_routines)] = Field({})
    thresholds: Annotated[tuple[Threshold, ...], PlainValidator(_thresholds)] = ()
    format: Annotated[int, PlainValidator(_format)] = FIRST_FORMAT
    tables: Annotated[dict[str, Table], PlainValidator(_tables)] = Field({})

    @classmethod
    def misplaced(cls, key: str) -> str:
        in_step = key in VERBS or goes_with(key)
        return f"`{key}` is part of a step. Indent it under `cast`." if in_step else ""

    @model_validator(mode="after")
    def _has_one_table_of_spells(self) -> Self:
        if self.spells in LISTS and SPELLS.name in self.tables:
            cause = f"With `spells: {self.spells}`, the list is the table `spells`."
            raise Fault(self.line, f"{cause} Give your own table of that name another.")
        return self

    def programs(self) -> Iterator[tuple[Step, ...]]:
        """The cast, the dawn, each action and each threshold's `do`. They share no rolls."""
        yield from (self.cast, self.dawn, *self.actions.values())
        yield from (threshold.do for threshold in self.thresholds)

    def steps(self) -> Iterator[Step]:
        """Every step of the file, once."""
        lists = (*self.programs(), *self.routines.values())
        return (step for steps in lists for step in every_step(steps))

    def standing(self) -> Iterator[tuple[str, Written]]:
        """The formulas that belong to no step, by their keys."""
        for key, written in (("start", self.start), ("cap", self.cap), ("end", self.end)):
            if written:
                yield key, written
        for threshold in self.thresholds:
            yield "at" if threshold.at else "every", threshold.score
