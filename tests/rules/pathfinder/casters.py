"""The caster on whom Pathfinder's rules are tried."""

from bot.core.tables import Row, Table
from bot.rules.pathfinder import PATHFINDER
from tests.bench import Bench


def mira(settings=None, **fields):
    """A level 5 wizard with Will +5 and Int 18, so a cap of 14."""
    return Bench(PATHFINDER, settings, **({"level": 5, "will": 5, "ability": 18} | fields))


def give_table(bench, name, rows):
    """Replace a table with rows given as names and their cells."""
    listed = (Row(n, low=i, high=i, cells=cells) for i, (n, cells) in enumerate(rows.items(), 1))
    bench.world.tables[name] = Table(name, tuple(listed))
