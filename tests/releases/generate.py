"""Record what this version stores: `python -m tests.releases.generate`.

It rewrites the folder named for the present version. Those of earlier releases never change.
"""

import asyncio
import gzip
import itertools
import json
import sqlite3
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from bot.rules import SYSTEMS
from bot.service.transfer import exporting
from bot.store.admin.migrate import migrate
from bot.store.engine import Database
from tests.game import Game
from tests.releases.rich_game import play_rich_game, seeded_dice
from tests.releases.shapes import event_shapes, sheet_shapes


async def play(path):
    """Each system gets a server of its own, numbered from 1. Returns their exports."""
    database, exports = Database(f"sqlite:///{path}"), {}
    try:
        await migrate(database)
        for guild_id, system in enumerate(SYSTEMS, 1):
            game = Game(database, guild_id)
            with seeded_dice():
                await play_rich_game(game, system)
            exports[system] = (await game.use(exporting.export)).data
    finally:
        await database.close()
    return exports


def one_a_line(shapes):
    lines = (f"{json.dumps(key)}: {json.dumps(shapes[key])}" for key in sorted(shapes))
    return "{\n" + ",\n".join(lines) + "\n}\n"


def main():
    # An installed package may still have the last release's number, whose folder must not change.
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    folder = Path(__file__).parent / project["project"]["version"]
    folder.mkdir(exist_ok=True)
    # The games that tests play on a copy must not repeat these interactions' ids.
    earlier = patch("tests.game._interactions", itertools.count(10**16))
    with earlier, tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "bot.db")
        for system, data in asyncio.run(play(path)).items():
            (folder / f"{system}.json.gz").write_bytes(gzip.compress(data, mtime=0))
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("VACUUM")
        (folder / "bot.db.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    (folder / "events.json").write_text(one_a_line(event_shapes()), "utf-8")
    (folder / "sheets.json").write_text(one_a_line(sheet_shapes()), "utf-8")


if __name__ == "__main__":
    main()
