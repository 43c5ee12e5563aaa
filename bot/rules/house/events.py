"""What happens under house rules. A file's own words are fields, so they are shown as text."""

from itertools import groupby
from operator import itemgetter

from bot.core.events import Event, row_text
from bot.core.formula.rolling import FormulaRolled
from bot.core.text import listing, minus
from bot.rules.shared.wording import spell_title

# What was tested, and how it stood: "Shadow 5", "has reached the threshold of 5".
Reason = tuple[str, str]


def _details(called: str, level: int | None, inputs: str) -> str:
    details = ", ".join(filter(None, ["" if level is None else f"{called} {level}", inputs]))
    return f" ({details})" if details else ""


def needing(target: int, at_most: bool) -> str:
    return f"{minus(target)} or less" if at_most else f"{minus(target)}+"


class Cast(Event, kind="house.Cast"):
    leads = True
    spell: str
    level: int | None = None
    inputs: str = ""
    level_name: str = "level"
    score_name: str = "Corruption"

    def line(self) -> str:
        details = _details(self.level_name, self.level, self.inputs)
        return f"casts {spell_title(self.spell)}{details}"

    def stake(self) -> str:
        return self.score_name.replace("Corruption", super().stake())


class Did(Event, kind="house.Did"):
    leads = True
    action: str
    level: int | None = None
    inputs: str = ""
    level_name: str = "level"
    spell: str = ""

    def line(self) -> str:
        details = _details(self.level_name, self.level, self.inputs)
        spell = f" for *{self.spell}*" if self.spell else ""
        return f"takes the action *{self.action}*{spell}{details}"


class TestRolled(FormulaRolled, kind="house.TestRolled"):
    target: int
    at_most: bool
    passed: bool

    def line(self) -> str:
        result = "passed" if self.passed else "failed"
        return f"{super().line()} vs {needing(self.target, self.at_most)}, {result}"


class ChanceTaken(FormulaRolled, kind="house.ChanceTaken"):
    def line(self) -> str:
        return f"{self.name}: {self.working}? **{'Yes' if self.total else 'No'}**"


class Tested(Event, kind="house.Tested"):
    """Follows a roll whose target was not known until after it."""

    quiet = True
    name: str
    target: int
    at_most: bool
    passed: bool

    def line(self) -> str:
        result = "passed" if self.passed else "failed"
        return f"{self.name} vs {needing(self.target, self.at_most)}: {result}"


class Because(Event, kind="house.Because"):
    """The tests that led to a change."""

    quiet = True
    reasons: tuple[Reason, ...]

    def line(self) -> str:
        clauses = (
            f"{tested} {' and '.join(how for _, how in alike)}"
            for tested, alike in groupby(self.reasons, itemgetter(0))
        )
        return f"Why: {'; '.join(clauses)}"


class StatChanged(Event, kind="house.StatChanged"):
    name: str
    before: int
    after: int

    def line(self) -> str:
        return f"{self.name} {minus(self.before)} → **{minus(self.after)}**"


class Counted(StatChanged, kind="house.Counted"):
    quiet = True


class CountedUnlisted(Counted, kind="house.CountedUnlisted"):
    unlisted = True


class FigureMoved(StatChanged, kind="house.FigureMoved"):
    quiet = True


class Cleared(Event, kind="house.Cleared"):
    quiet = True
    counter: str
    wording = "{counter}: cleared for every spell"


class ClearedUnlisted(Cleared, kind="house.ClearedUnlisted"):
    unlisted = True


class SpellDropped(Event, kind="house.SpellDropped"):
    limit: int
    wording = "⚠ A sheet keeps count of {limit} spells, so the oldest is back at 0."


class FellBack(Event, kind="house.FellBack"):
    """A threshold lowered the score again. A card shows only the net change, so this says why."""

    label: str
    before: int
    after: int
    wording = "{label} reaches {before}, and falls back to {after}"


class MarkedFrom(Event, kind="house.MarkedFrom"):
    """Lets the odds tell apart marks from several tables. A card shows only the mark."""

    quiet = True
    table: str
    wording = ""
    outcome_wording = "New mark from {table}"


class NothingChanged(Event, kind="house.NothingChanged"):
    quiet = True
    wording = "Nothing changes."


class Said(Event, kind="house.Said"):
    text: str
    wording = "{text}"


class Posed(Event, kind="house.Posed"):
    """A question, as its prompt shows it. It is never stored."""

    text: str
    wording = "**{text}**"


class RowOffered(Event, kind="house.RowOffered"):
    """One of the rows to choose from, as its prompt shows it. It is never stored."""

    name: str
    description: str
    effect: str

    def line(self) -> str:
        return f"▸ **{self.name}**" + row_text(self.description, self.effect)


class OnlyChoice(Event, kind="house.OnlyChoice"):
    quiet = True
    label: str
    wording = "The only choice: **{label}**"


class DawnWaits(Event, kind="house.DawnWaits"):
    passing = True
    stats: tuple[str, ...]

    def line(self) -> str:
        return f"Dawn waits until `/house edit` gives a value for {listing(self.stats, 'and')}."


class DawnStopped(Event, kind="house.DawnStopped"):
    tells_gm = True
    on_line: int
    why: str
    wording = (
        "⚠ Dawn's steps were left out, since line {on_line} of the house rules passed a "
        "limit. {why} A GM can mend it with `/house import`."
    )


class RulesChanged(Event, kind="house.RulesChanged"):
    name: str
    wording = "The house rules are now **{name}**."
