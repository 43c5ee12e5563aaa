"""Polluted areas (rule 28)."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.core.events import Event
from bot.core.options import Options, name_option, option
from bot.core.system import PartyAction
from bot.core.text import begins, fold, match, quote, suggest, with_accents
from bot.core.world import World
from bot.rules.pathfinder import events
from bot.rules.pathfinder.corruption import Caster, corruption_save, gain, spoil_day

WORST = 9


class Area(NamedTuple):
    name: str
    intensity: int

    @property
    def dc(self) -> int:
        return events.area_dc(self.intensity)


def _suggest_areas(typed: str, world: World, sheet: object) -> list[str]:
    return suggest(typed, [area[0] for area in world.facts("area:")])


class AreaOptions(Options):
    name: str = name_option("The place", suggest=_suggest_areas)
    intensity: int | None = option("From 1 to 9; 0 cleans it", None, low=0, high=WORST)
    characters: str | None = option(
        "Everyone who is there, with commas; or nobody", None, length=6000, names_characters=True
    )


def find_area(world: World, key: str) -> Area | None:
    known = world.fact(f"area:{key}") if key and world.on("pollution") else None
    if known is None:
        return None
    name, intensity, points_when_set = known
    points = max(0, world.tally(f"area:{key}") - points_when_set)
    return Area(name, min(WORST, intensity + points // 5))


def _completed(world: World, typed: str) -> str:
    """The known area whose name starts with what was typed, or else the typed name itself."""
    names = [area[0] for area in world.facts("area:") if begins(area[0], typed)]
    return match(typed, names, "area") if names else typed


def set_area(world: World, party: Sequence[Caster], options: AreaOptions) -> Sequence[Event]:
    world.require("pollution", "Pollution")
    typed = with_accents(options.name, [area[0] for area in world.facts("area:")], "area")
    key = fold(typed if options.intensity else _completed(world, typed))
    known = find_area(world, key)
    if known is None and not options.intensity:
        raise Refusal(f"{quote(options.name)} is not polluted yet. Give an `intensity` of 1 to 9.")
    name = known.name if known else options.name
    if options.intensity is not None:
        fact = [name, options.intensity, world.tally(f"area:{key}")]
        world.note(f"area:{key}", fact if options.intensity else None)
    area = find_area(world, key)
    if area is None or options.characters is not None:
        present = (options.characters or "").split() if area else []
        for scene in party:
            if (scene.key in present) != (scene.sheet.area == key):
                scene.sheet.area = key if scene.key in present else ""
                scene.tell(events.Moved(name, scene.key in present))
    return [events.AreaSet(name, area.intensity if area else 0)]


def pollute(scene: Caster, points: int) -> None:
    """Every 5 points gained by casting in an area raise its intensity, which everyone can see."""
    key = scene.sheet.area
    if points and not scene.hidden and (before := find_area(scene.world, key)):
        scene.world.add(f"area:{key}", points)
        after = find_area(scene.world, key)
        if after and after != before:
            scene.tell(events.AreaWorsened(*after))


def endure_area(scene: Caster) -> None:
    if area := find_area(scene.world, scene.sheet.area):
        spoil_day(scene)
        if not corruption_save(scene, area.dc, "Pollution", penalised=True):
            gain(scene, 1)


AREA = PartyAction("area", "GM: name a polluted place and who is there", AreaOptions, set_area)
