"""Pickling the game's objects for a worker. What both processes already have is not sent."""

import io
import pickle
from functools import cache
from types import MappingProxyType
from typing import Any, NamedTuple

from bot.core.tables import Table
from bot.intake.tables.bundled import bundled_tables
from bot.rules import SYSTEMS
from bot.rules.house.spell_lists import LISTS, spell_list


class _Fixtures(NamedTuple):
    """What both sides have already, in the same order. Rules are functions, and do not pickle."""

    things: list[Any]
    # By `id`, which means something only while `things` keeps them alive.
    places: dict[int, int]


@cache
def _fixtures() -> _Fixtures:
    things = [
        fixture
        for system in SYSTEMS.values()
        for fixture in (system, system.cast, *system.actions, *bundled_tables(system).values())
    ] + [spell_list(name) for name in LISTS]
    return _Fixtures(things, {id(thing): place for place, thing in enumerate(things)})


def _fixture(place: int) -> Any:
    return _fixtures().things[place]


class Packer(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if (place := _fixtures().places.get(id(thing))) is not None:
            return _fixture, (place,)
        if isinstance(thing, Table):
            # Less whatever it has cached.
            return Table, (thing.name, thing.rows)
        if isinstance(thing, MappingProxyType):
            return dict, (dict(thing),)
        return NotImplemented


def prepare() -> None:
    """Read the bundled tables now, and not in the first job's time."""
    _fixtures()


def pack(thing: Any) -> bytes:
    packed = io.BytesIO()
    Packer(packed, pickle.HIGHEST_PROTOCOL).dump(thing)
    return packed.getvalue()
