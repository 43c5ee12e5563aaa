"""Resisting, gaining and losing corruption points (rules 1, 2, 16, 18 and 27)."""

from bot.core.rolls import Save
from bot.core.scene import Scene, mark_from
from bot.rules.pathfinder.sheet import PathfinderSheet

Caster = Scene[PathfinderSheet]
EVIL_FROM = 6


def will_save(scene: Caster, dc: int, penalty: int = 0) -> bool:
    return _save(scene, "Will", dc, scene.sheet.will, penalty)


def corruption_save(scene: Caster, dc: int, purpose: str = "", *, penalised: bool) -> bool:
    """Will, or Fortitude where corruption is pollution."""
    sheet = scene.sheet
    polluted = scene.world.on("pollution")
    kind, bonus = ("Fortitude", sheet.fortitude or 0) if polluted else ("Will", sheet.will)
    name = f"{purpose} ({kind})" if purpose else kind
    return _save(scene, name, dc, bonus, sheet.penalty if penalised else 0)


def _save(scene: Caster, name: str, dc: int, bonus: int, penalty: int) -> bool:
    bonuses = (("", bonus), ("corruption", penalty))
    return scene.save(Save(name, dc, bonuses, naturals=True, against="DC"))


def spoil_day(scene: Caster) -> None:
    """A corrupting act: today is not abstinent, and the count starts again tomorrow."""
    scene.sheet.spoiled_on = scene.today
    scene.relieve("abstaining")
    restart_count(scene)


def restart_count(scene: Caster) -> None:
    """Count abstinence from the first unspoiled day, if there is anything to count for."""
    sheet = scene.sheet
    sheet.clean_since = scene.today + (sheet.spoiled_on == scene.today) if sheet.score else None


def gain(scene: Caster, points: int) -> int:
    """Add points up to the cap, with a mark at each multiple of 5. Returns the points kept."""
    sheet, before = scene.sheet, scene.sheet.score
    kept = min(points, max(0, sheet.cap - before))
    scene.set_score(before + kept, lost_to_cap=points - kept)
    for tier in range(before // 5 * 5 + 5, sheet.score + 1, 5):
        marks = scene.world.tables["marks"]
        rows = marks.grouped("severity").get(str(min(3, tier // 5)), marks.rows)
        scene.add_mark(mark_from(scene.fresh_row("Mark", rows), "marks", tier=tier))
    follow_score(scene, before)
    return kept


def lose(scene: Caster, points: int) -> None:
    before = scene.sheet.score
    scene.set_score(max(0, before - points))
    follow_score(scene, before)


def adjust(scene: Caster, points: int) -> None:
    if points > 0:
        gain(scene, points)
    else:
        lose(scene, -points)


def settle(scene: Caster, before: PathfinderSheet | None) -> None:
    follow_score(scene, before.score if before else 0)


def follow_score(scene: Caster, before: int) -> None:
    """What follows from the score without a roll."""
    sheet = scene.sheet
    scene.remove_marks([mark for mark in sheet.marks if mark.tier > sheet.score])
    if sheet.caster_class == "paladin" and sheet.score >= EVIL_FROM and not sheet.has("fallen"):
        scene.afflict("fallen", "until an atonement below 6 points")
    if (before == 0) != (sheet.score == 0):
        restart_count(scene)
