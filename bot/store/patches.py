"""What a change keeps of a sheet, and how it is applied or taken back.

A change holds each field that differs, as it was and as it became. Of a list it holds only the
items that differ, by their places. From `[a, b, c]` to `[b, c, d]`, it has `{"0": a}` before and
`{"2": d}` after. A list that begins or ends at its default is kept whole, as are all lists in
entries that releases 1.0 and 1.1 wrote.
"""

import json
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from bot.store.records import Change, Fields


def shortened(before: Fields, after: Fields) -> tuple[Fields, Fields]:
    """The two sides of a change to a sheet, less the items that its lists have in common."""
    before, after = dict(before), dict(after)
    for name, old in before.items():
        new = after[name]
        if isinstance(old, list) and isinstance(new, list) and old != new:
            before[name], after[name] = _differing(old, new)
    return before, after


def applied(fields: Fields, before: Fields | None, after: Fields | None) -> Fields:
    """The fields once they have gone from one side of a change to the other."""
    before, patch = before or {}, dict(after or {})
    for name, new in patch.items():
        if by_place(before.get(name), new):
            patch[name] = _spliced(fields.get(name, ()), before[name], new)
    return {name: value for name, value in (fields | patch).items() if value is not None}


def reverted(fields: Fields, change: Change) -> Fields:
    """The fields with that change taken back."""
    return applied(fields, change.after, change.before)


def by_place(old: Any, new: Any) -> bool:
    """Whether a field's two sides hold items of a list, and not whole values."""
    if not (isinstance(old, dict) and isinstance(new, dict) and (old or new)):
        return False
    return all(place.isdecimal() for place in (*old, *new))


def gained(change: Change, name: str) -> list[Any]:
    """The items that a change put in one of a sheet's lists."""
    old = items_of(change.before, name)
    return [item for item in items_of(change.after, name) if item not in old]


def first_place(change: Change, name: str) -> int:
    """The items of a list that come before this place are as they were."""
    old, new = ((side or {}).get(name, ()) for side in (change.before, change.after))
    return min(map(int, (*old, *new))) if by_place(old, new) else 0


def items_of(side: Fields | None, name: str) -> list[Any]:
    """What one side of a change holds of a list."""
    held = (side or {}).get(name)
    return [held[place] for place in sorted(held, key=int)] if type(held) is dict else held or []


def _differing(old: list[Any], new: list[Any]) -> tuple[Fields, Fields]:
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    gone, come = (dict(enumerate(items[start : len(items) - end], start)) for items in (old, new))
    # One item in place of one has been compared already.
    if gone and come and len(gone) + len(come) > 2:
        was, now = ([json.dumps(i, sort_keys=True) for i in side.values()] for side in (gone, come))
        for a, b, size in SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks():
            for step in range(start, start + size):
                del gone[a + step], come[b + step]
    return {str(n): item for n, item in gone.items()}, {str(n): item for n, item in come.items()}


def _shared_start(old: Sequence[Any], new: Sequence[Any]) -> int:
    """How many items two lists begin with alike."""
    unlike = (place for place, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(unlike, min(len(old), len(new)))


def _spliced(held: Sequence[Any], going: Fields, coming: Fields) -> list[Any] | None:
    """An item that has moved, as in a file corrected by hand, is found by its value."""
    items = list(held)
    for place in sorted(going, key=int, reverse=True):
        item, at = going[place], int(place)
        if items[at : at + 1] == [item]:
            del items[at]
        elif item in items:
            items.remove(item)
    for place in sorted(coming, key=int):
        items.insert(int(place), coming[place])
    return items or None
