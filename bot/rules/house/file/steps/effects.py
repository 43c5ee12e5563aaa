"""The steps that change a sheet or say something, and hold no other steps."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, PlainValidator, model_validator

from bot.core.drawing import Drawn, follow
from bot.core.errors import Refusal
from bot.core.formula.tree import PastLimit, Term
from bot.core.rolls import Rolled
from bot.core.sheet import BONUS_LIMIT
from bot.core.tables import Row
from bot.core.tables.draws import BY_NUMBER
from bot.core.text import escape, fold, listing, quote
from bot.rules.house import events
from bot.rules.house.file import fields
from bot.rules.house.file.faults import Fault
from bot.rules.house.file.fields import F, Saying, TableName, Written
from bot.rules.house.file.outline import Part, is_blank
from bot.rules.house.file.steps.row_choices import ANY, ROWS_LIMIT, Choose, one_of_all, one_of_some
from bot.rules.house.file.steps.step import Doubt, May, Runner, Step, Wording
from bot.rules.house.file.steps.words import Words, title
from bot.rules.house.sheet import BY_THE_RULES, LOST

MARK_LIMIT = 1_000
DAYS_LIMIT = 10_000
# After this many, the bot picks among the rows that are left, at the same odds.
REROLL_LIMIT = 30
# What a table's row counts for, against the limit on an action's work.
_ROW_WORK = 5
_REPEATS = {
    "reroll": ", rolling again for one already held",
    "next": ", or the next row for one already held",
}


class Gain(Step):
    gain: F

    def declare(self) -> May:
        return May(gain=True)

    def run(self, run: Runner) -> None:
        with run.explaining(self.gain):
            run.move_score(max(run.number(self.gain, "Gain"), 0))

    def word(self, words: Words) -> Wording:
        clause = f"add {words.amount(self.gain)} to {words.called('score')}"
        return Wording(clause, f"higher {words.label('score')}")

    def doubts(self, names_read: Collection[str]) -> Iterable[Doubt]:
        if (self.gain.formula.number or 0) < 0:
            yield self.line, "an amount below 0 counts as 0. Use `lose`."


class Lose(Step):
    lose: F

    def declare(self) -> May:
        return May(cure=True)

    def run(self, run: Runner) -> None:
        with run.explaining(self.lose):
            run.move_score(-max(run.number(self.lose, "Loss"), 0))

    def word(self, words: Words) -> Wording:
        clause = f"take {words.amount(self.lose)} off {words.called('score')}"
        return Wording(clause, f"lower {words.label('score')}")

    def doubts(self, names_read: Collection[str]) -> Iterable[Doubt]:
        if (self.lose.formula.number or 0) < 0:
            yield self.line, "an amount below 0 counts as 0. Use `gain`."


def _settings(part: Part) -> dict[str, Written]:
    if is_blank(part):
        raise Fault(part.line, "`set` is empty. Indent `name: formula` further, on the next line.")
    return fields.named(part, "casts: casts + 1", fields.formula)


class Set(Step):
    set: Annotated[dict[str, Written], PlainValidator(_settings)]

    @property
    def formulas(self) -> list[Written]:
        return list(self.set.values())

    @classmethod
    def misplaced(cls, key: str) -> str:
        return f"Indent {quote(key)} further, so that it is under `set`."

    def declare(self) -> May:
        return May(sets=self.set, change_odds=False)

    def run(self, run: Runner) -> None:
        for name, written in self.set.items():
            if run.needed(written):
                with run.explaining(written):
                    run.assign(name, written)

    def word(self, words: Words) -> Wording:
        clauses = []
        for name, to in self.set.items():
            match to.formula.tree:
                case Term("+" | "-" as sign, (Term("name", _, same), more)) if same == name:
                    way = "add {} to {}" if sign == "+" else "take {} off {}"
                    clauses.append(way.format(words.formula(more), words.called(name)))
                case _:
                    clauses.append(f"set {words.called(name)} to {words.formula(to)}")
        shown = [words.label(name) for name in self.set if name not in words.counters]
        return Wording("; ".join(clauses), f"a change to {listing(shown, 'and')}" if shown else "")

    def doubts(self, names_read: Collection[str]) -> Iterable[Doubt]:
        for name, written in self.set.items():
            if re.fullmatch(r"[-+] ?\w+", to := fold(written.formula.text)):
                meant = f"To change it by that, write `{name} {to[0]} {to[1:].strip()}`."
                yield written.line, f"`{name}` becomes `{to}`. {meant}"


class Clear(Step):
    clear: Annotated[str, PlainValidator(fields.name)]

    def declare(self) -> May:
        return May(cure=True, clear=self.clear)

    def run(self, run: Runner) -> None:
        run.clear(self.clear)

    def word(self, words: Words) -> Wording:
        clause = f"clear {words.called(self.clear)} for every spell"
        return Wording(clause, f"{title(self.clear).lower()} cleared")


def _repeat(part: Part) -> str:
    if (way := fields.label(part)) not in _REPEATS:
        raise Fault(part.line, f"`repeat` is `reroll` or `next`, not {quote(way)}.")
    return way


class _Lookup(Step):
    table: TableName
    row: F | None = None
    repeat: Annotated[str, PlainValidator(_repeat)] = ""
    choose: Choose | None = None

    @model_validator(mode="after")
    def _rolls_or_offers_all(self) -> Self:
        if self.choose == ANY and (self.row or self.repeat):
            cause = "`choose: any` rolls nothing, and offers every row that is not held."
            raise Fault(self.line, f"{cause} Remove `{'row' if self.row else 'repeat'}`.")
        return self

    @property
    def reading(self) -> May:
        """All that it may do with its table, whether it keeps the row or shows it."""
        if self.choose == ANY:
            return May(ask=True, avoid_held=True, go_by_number=True)
        return May(
            ask=bool(self.choose),
            draw=not self.row or self.repeat == "reroll",
            avoid_held=bool(self.repeat),
            go_by_number=bool(self.row) or self.repeat == "next",
        )

    def source(self, words: Words) -> str:
        row = f", at row {words.formula(self.row)}" if self.row else ""
        source = f"from *{escape(title(self.table))}*{row}{_REPEATS.get(self.repeat, '')}"
        if isinstance(self.choose, Written):
            return f"{source}, choosing among {words.amount(self.choose)} draws"
        return f"{source}, choosing any row that is not held" if self.choose else source

    def doubts(self, names_read: Collection[str]) -> Iterable[Doubt]:
        many = self.choose.formula.number if isinstance(self.choose, Written) else None
        if many is not None and not 1 <= many <= ROWS_LIMIT:
            yield self.line, f"`choose` goes from 1 to {ROWS_LIMIT}, and stops at that end."

    def rows(self, run: Runner) -> Iterator[Drawn]:
        """The row that comes up, and any that it leads on to."""
        if not (first := self._first(run)):
            return
        scene, counted = run.scene, len(run.scene.told)
        for drawn in follow(scene, first, run.routine):
            rolls = (told.event for told in scene.told[counted:])
            dice = sum(len(roll.faces) for roll in rolls if isinstance(roll, Rolled))
            row, counted = drawn.row, len(scene.told)
            work = _ROW_WORK + dice + len(scene.sheet.marks) // 50
            run.spend(work, row.name, row.description, row.effect)
            yield drawn

    def _first(self, run: Runner) -> Drawn | None:
        def draw() -> Drawn:
            return Drawn(self.table, *self._find(run))

        if isinstance(self.choose, Written):
            return one_of_some(run, self.table, self.choose, draw)
        return one_of_all(run, self.table) if self.choose else draw()

    def _find(self, run: Runner) -> tuple[Row, int]:
        scene, name = run.scene, title(self.table)
        table = scene.world.tables[self.table]
        if not (run.live or table.acts):
            return table.rows[0], 0

        def draw() -> int:
            run.spend(table.die.count)
            return scene.draw(name, table)

        face = run.number(self.row, name) if self.row else draw()
        face = min(max(face, table.rows[0].low), table.size)
        held = {mark.row_name for mark in scene.sheet.marks} if self.repeat else set()
        if (row := table.at(face)).name not in held:
            return row, face
        run.spend(len(table.rows) // 100)
        fresh = [other for other in table.rows if other.name not in held]
        if not fresh:
            return row, face
        if self.repeat == "next":
            row = next((other for other in fresh if other.low > row.low), fresh[0])
            return row, row.low
        for _ in range(REROLL_LIMIT if run.live else 0):
            if (row := table.at(face := draw())).name not in held:
                return row, face
        kind = None if run.live else scene.system.row_kind(scene.sheet, scene.world, table)
        row = scene.pick_row(name, fresh, flavour=kind is not BY_NUMBER)
        return row, row.low


class Mark(_Lookup):
    table: TableName = Field(alias="mark")

    def declare(self) -> May:
        return replace(self.reading, mark_from=self.table)

    def run(self, run: Runner) -> None:
        for drawn in self.rows(run):
            if len(run.scene.sheet.marks) >= MARK_LIMIT and run.live:
                raise PastLimit(f"A sheet holds at most {MARK_LIMIT:,} marks.")
            run.scene.add_mark(drawn.mark())
            if run.words.several_mark_tables:
                run.scene.tell(events.MarkedFrom(title(drawn.table)))

    def word(self, words: Words) -> Wording:
        brings = f"a mark from {title(self.table)}" if words.several_mark_tables else "a mark"
        return Wording(f"take a lasting mark {self.source(words)}", brings)


class Show(_Lookup):
    table: TableName = Field(alias="show")

    def declare(self) -> May:
        return replace(self.reading, show_from=self.table)

    def run(self, run: Runner) -> None:
        for drawn in self.rows(run):
            run.scene.tell(drawn.shown())

    def word(self, words: Words) -> Wording:
        clause = f"take a passing result {self.source(words)}"
        return Wording(clause, f"a result from {title(self.table)}")


class Unmark(Step):
    unmark: F

    def declare(self) -> May:
        return May(cure=True, unmark=True)

    def run(self, run: Runner) -> None:
        sheet = run.scene.sheet
        for _ in range(min(run.number(self.unmark, "Marks removed"), len(sheet.marks))):
            run.spend(1 + len(sheet.marks) // 50)
            # `remove_marks` alone would take the oldest of two that are alike.
            kept = sheet.marks[:-1]
            run.scene.remove_marks(sheet.marks[-1:])
            sheet.marks = kept

    def word(self, words: Words) -> Wording:
        many = "mark" if words.is_one(self.unmark) else f"{words.amount(self.unmark)} marks"
        return Wording(f"lose the newest {many}", "fewer marks")


def _condition(part: Part) -> str:
    if (name := fields.label(part)) == LOST:
        raise Fault(
            part.line, "Only `end` gives `lost`, and only a GM ends it. Use another name, or `end`."
        )
    return name


class Afflict(Step):
    condition: Annotated[str, PlainValidator(_condition)]
    days: F | None = None
    bonus: F | None = None

    def declare(self) -> May:
        return May(give=self.condition)

    def run(self, run: Runner) -> None:
        held = run.scene.sheet.condition(self.condition)
        days = min(run.number(self.days, "Days"), DAYS_LIMIT) if self.days else None
        if days is not None and days < 1:
            return
        # Renewing it keeps the detail, so a GM's note stays, and a GM's `dead` still ends play.
        detail = held.detail if held and not held.secret else ""
        if self.condition in ("dead", "retired") and not held:
            detail = BY_THE_RULES
        bonus = None
        if self.bonus:
            bonus = min(max(run.number(self.bonus, "Bonus"), -BONUS_LIMIT), BONUS_LIMIT)
        run.scene.afflict(self.condition, detail, days, bonus=bonus)

    def word(self, words: Words) -> Wording:
        clause = f"become **{escape(self.condition)}**"
        if days := self.days:
            clause += " until dawn" if words.is_one(days) else f" for {words.amount(days)} dawns"
        if self.bonus:
            clause += f", with a bonus of {words.amount(self.bonus)} to rolls while it lasts"
        return Wording(clause, f"being {self.condition}")

    def doubts(self, names_read: Collection[str]) -> Iterable[Doubt]:
        if not self.days and re.search(r"\d+ (day|dawn)", self.condition):
            yield self.line, "the days are part of the name. Put them in `days`, below it."
        if self.bonus and abs(self.bonus.formula.number or 0) > BONUS_LIMIT:
            yield self.line, f"a `bonus` counts for at most {BONUS_LIMIT}, either way."
        if re.search(r"\{.*\}", self.condition):
            yield (
                self.line,
                "the braces are part of the name. For each spell, use `spell_counters`.",
            )


class Relieve(Step):
    relieve: Annotated[str, PlainValidator(_condition)]

    def declare(self) -> May:
        return May(cure=True, end=self.relieve)

    def run(self, run: Runner) -> None:
        if (held := run.scene.sheet.condition(self.relieve)) and not held.secret:
            run.scene.relieve(self.relieve)

    def word(self, words: Words) -> Wording:
        return Wording(f"stop being {escape(self.relieve)}", f"an end to being {self.relieve}")


class Speech(Step):
    saying: Saying

    @property
    def shown(self) -> list[Written]:
        return [piece for piece in self.saying.pieces if isinstance(piece, Written)]

    @property
    def formulas(self) -> list[Written]:
        return self.shown

    def filled_in(self, run: Runner) -> str:
        run.spend(1, self.saying.text)
        return "".join(p if isinstance(p, str) else run.shown(p) for p in self.saying.pieces)

    def quoted(self, words: Words, lead: str) -> Wording:
        pieces = (
            escape(piece) if isinstance(piece, str) else f"\\[{words.formula(piece)}\\]"
            for piece in self.saying.pieces
        )
        return Wording(f"{lead} “{''.join(pieces)}”", stop="")


class Say(Speech):
    saying: Annotated[Saying, PlainValidator(fields.saying)] = Field(alias="say")

    def declare(self) -> May:
        return May(change_odds=False, show=self.shown)

    def run(self, run: Runner) -> None:
        if run.live:
            run.scene.tell(events.Said(self.filled_in(run)))

    def word(self, words: Words) -> Wording:
        return self.quoted(words, "be told")


class Refuse(Speech):
    saying: Annotated[Saying, PlainValidator(fields.saying)] = Field(alias="refuse")

    def declare(self) -> May:
        return May(refuse=True, show=self.shown)

    def run(self, run: Runner) -> None:
        # The file's words stay text, so we add the command. A name of plain words is safe in it.
        words = " ".join(re.findall(r"(?<![{\w])[\w'-]+", fold(self.saying.text)))
        ways = [
            f"`/house do action:{one}`" for one in run.other_actions() if f" {one} " in f" {words} "
        ]
        raise Refusal("\n".join([escape(self.filled_in(run)), *ways]))

    def word(self, words: Words) -> Wording:
        return self.quoted(words, "it is refused:")
