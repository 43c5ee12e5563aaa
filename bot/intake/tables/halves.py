"""Tables that are printed in two or more parts, side by side."""

from collections.abc import Sequence

from bot.core.tables import TableSpec
from bot.intake.tables.columns import faces_in, holds_numbers, rises, used
from bot.intake.tables.headers import heading_key
from bot.intake.tables.lines import Record


def unfold_headed(
    spec: TableSpec, records: list[Record], header: Sequence[str], roll: int
) -> list[Record]:
    """Stack the parts under Roll, Result, Roll, Result, or under Roll 2 or no heading at all."""
    keys = [heading_key(spec, cell) for cell in header]
    starts = {place for place, key in enumerate(keys) if key == keys[roll] and place != roll + 1}
    alike = [at for at, key in enumerate(keys) if key.rstrip("0123456789 ") in ("", keys[roll])]
    starts.update(_later_numbers(spec, records, roll, alike))
    return _stack(records, sorted(starts))


def unfold_bare(spec: TableSpec, records: list[Record]) -> list[Record]:
    places = used(records)
    if not places or not holds_numbers(records, places[0]):
        return records
    return _stack(records, [places[0], *_later_numbers(spec, records, places[0], places)])


def _later_numbers(
    spec: TableSpec, records: Sequence[Record], roll: int, candidates: Sequence[int]
) -> list[int]:
    """The columns in which the numbering goes on, each with a whole row's cells beside it."""
    # The numbers take two columns when they are written as from and to.
    lead = 2 if holds_numbers(records, roll + 1) else 1
    required = sum(column.required for column in spec.columns)
    width = lead + 1 + required
    places = used(records) if any(place >= roll + width for place in candidates) else []
    first = faces_in(records, roll)
    top = max((high for _, high in faces_in(records, roll + lead - 1)), default=0)
    starts = [roll]
    for at, place in enumerate(places[1:], 1):
        if place not in candidates or place < starts[-1] + width or at + width > len(places):
            continue
        before, *numbers, name = (holds_numbers(records, p) for p in places[at - 1 : at + lead + 1])
        if (before and not required) or not all(numbers) or name:
            continue
        # A lone 0 is the top face.
        faces = [found for found in faces_in(records, place) if found[1]]
        # A system's own column, such as a severity, may rise too, but through the same numbers.
        if spec.columns and set(first) & set(faces):
            continue
        if rises(faces) or (faces[0][0] == top + 1 and not spec.columns):
            starts.append(place)
    return starts[1:]


def _stack(records: list[Record], starts: Sequence[int]) -> list[Record]:
    if len(starts) == 1:
        return records
    # Each part keeps the first one's places, whatever margin or names stand before its numbers.
    margin = min([*used(records), starts[0]])
    edges = [start - starts[0] + margin for start in starts]
    return [
        Record(line, [""] * margin + part)
        for left, right in zip(edges, [*edges[1:], None], strict=True)
        for line, cells in records
        if "".join(part := cells[left:right]).strip()
    ]
