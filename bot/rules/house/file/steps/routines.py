"""The step that plays other steps by their name."""

from collections.abc import Collection, Iterable
from typing import Annotated

from pydantic import Field, PlainValidator

from bot.core.text import escape
from bot.rules.house.file import fields
from bot.rules.house.file.fields import F
from bot.rules.house.file.steps.step import Doubt, May, Runner, Step, Wording
from bot.rules.house.file.steps.words import Words, title

TIMES_LIMIT = 20


class RunRoutine(Step):
    routine: Annotated[str, PlainValidator(fields.label)] = Field(alias="run")
    times: F | None = None

    def declare(self) -> May:
        return May(routine=self.routine, repeat=bool(self.times))

    def run(self, run: Runner) -> None:
        if self.times:
            run.repeat(self.routine, min(run.number(self.times, "Times"), TIMES_LIMIT))
        else:
            run.routine(self.routine)

    def word(self, words: Words) -> Wording:
        times = f", {words.amount(self.times)} times" if self.times else ""
        return Wording(f"follow *{escape(title(self.routine))}*{times}")

    def doubts(self, names_read: Collection[str]) -> Iterable[Doubt]:
        if self.times and not 0 <= (self.times.formula.number or 0) <= TIMES_LIMIT:
            yield self.line, f"`times` goes from 0 to {TIMES_LIMIT}, and stops at that end."
