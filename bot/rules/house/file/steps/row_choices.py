"""The `choose` key of `mark` and `show`: several rows are offered, and one is taken."""

from collections.abc import Callable, Iterable
from typing import Annotated, Final, Literal

from pydantic import PlainValidator

from bot.core.choosing import Choice, TookFirst
from bot.core.drawing import Drawn
from bot.core.tables import AGAIN
from bot.core.tables.marked_dice import replace_marked
from bot.core.text import clip, fold, listing
from bot.rules.house import events
from bot.rules.house.file import fields
from bot.rules.house.file.fields import Written
from bot.rules.house.file.outline import Part, Text
from bot.rules.house.file.steps.step import Runner
from bot.rules.house.file.steps.words import title

ANY: Final = "any"
ROWS_LIMIT = 5
# Of a row's description, and of its effect, so that five rows fit one message.
_SHOWN = 250


def _how_many(part: Part) -> Written | Literal["any"]:
    return ANY if isinstance(part, Text) and fold(part.value) == ANY else fields.formula(part)


Choose = Annotated[Written | Literal["any"], PlainValidator(_how_many)]


def one_of_some(run: Runner, table: str, count: Written, draw: Callable[[], Drawn]) -> Drawn:
    many = min(max(run.number(count, "Rows"), 1), ROWS_LIMIT)
    if not run.live:
        # The odds take the first row, so they need not draw the others.
        if many > 1:
            run.scene.tell(TookFirst("", f"the first row drawn from {title(table)}"))
        return draw()
    offered = _labelled(draw() for _ in range(many))
    if len(offered) == 1:
        return next(iter(offered.values()))
    rows = [
        events.RowOffered(label, _brief(drawn.row.description), _brief(drawn.row.effect))
        for label, drawn in offered.items()
    ]
    about = [events.Posed(f"{title(table)}: which one?"), *rows]
    choice = Choice(f"row of {table}", about, dict.fromkeys(offered, ""))
    return offered[run.scene.choose(choice, f"{listing(offered)}?")]


def one_of_all(run: Runner, table: str) -> Drawn | None:
    """None if every row is held."""
    rows, held = run.scene.world.tables[table].rows, {m.row_name for m in run.scene.sheet.marks}
    run.spend(len(rows) // 20)
    free = (row for row in rows if row.name not in held and AGAIN not in row.then)
    offered = _labelled(Drawn(table, row, row.low) for row in free)
    if len(offered) < 2:
        return next(iter(offered.values()), None)
    hints = {label: _brief(one.row.description or one.row.effect) for label, one in offered.items()}
    about = [events.Posed(f"{title(table)}: choose any row.")]
    return offered[run.scene.choose(Choice(f"any row of {table}", about, hints, in_menu=True))]


def _labelled(rows: Iterable[Drawn]) -> dict[str, Drawn]:
    """Each row once. Different rows of one name are told apart by their numbers."""
    found: dict[str, Drawn] = {}
    for drawn in rows:
        row, label = drawn.row, _brief(drawn.row.name)
        first = found.setdefault(label, drawn).row
        if (first.description, first.effect, first.does) != (row.description, row.effect, row.does):
            found.setdefault(f"{label} ({row.low})", drawn)
    return found


def _brief(text: str) -> str:
    """Its dice are rolled only once the row is chosen."""
    return clip(replace_marked(text, lambda dice: dice.text), _SHOWN)
