"""Strain: what magic costs, and sleeping it off (rule 4)."""

from bot.rules.genesys import events
from bot.rules.genesys.sheet import STRAIN_LIMIT, Sorcerer

SPELL_COST = 2


def pay_for_spell(scene: Sorcerer) -> None:
    from_pool = min(SPELL_COST, scene.sheet.pool)
    scene.set_pool(scene.sheet.pool - from_pool)
    suffer_strain(scene, SPELL_COST - from_pool)


def suffer_strain(scene: Sorcerer, strain: int) -> None:
    if not strain:
        return
    sheet = scene.sheet
    before, sheet.strain = sheet.strain, min(STRAIN_LIMIT, sheet.strain + strain)
    scene.tell(events.Strained(before, sheet.strain, sheet.threshold))
    if sheet.strain > sheet.threshold:
        scene.tell(events.Overstrained())


def sleep_off_strain(scene: Sorcerer) -> None:
    if scene.sheet.strain:
        scene.tell(events.Rested(scene.sheet.strain))
        scene.sheet.strain = 0
