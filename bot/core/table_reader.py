"""Reading a table, bundled or uploaded."""

import csv
import io

from bot.core.tables import Row, Table, TableSpec

MAX_BYTES = 1_000_000
MAX_ROWS = 5000


def read_table(spec: TableSpec, data: bytes) -> Table:
    return parse_table(spec, data.decode("utf-8-sig"))


def parse_table(spec: TableSpec, text: str) -> Table:
    rows = []
    for place, line in enumerate(csv.DictReader(io.StringIO(text)), 1):
        low, _, high = line.get("roll", str(place)).partition("-")
        cells = {c.name: c.parse(line[c.name]) for c in spec.columns if line.get(c.name)}
        texts = (line.get(name, "") for name in ("name", "description", "effect"))
        rows.append(Row(*texts, low=int(low), high=int(high or low), cells=cells))  # type: ignore[misc]
    return Table(spec.name, tuple(rows))
