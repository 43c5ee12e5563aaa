"""Remembering the levels of spells that are on no list."""

from dataclasses import replace
from typing import Any

from bot.core.errors import Refusal
from bot.core.scene import Scene
from bot.core.sheet import Sheet, Spell
from bot.core.text import escape, fold, listing, quote, spell_key, suggest
from bot.core.world import World

SECRET_SPELL_LIMIT = 200


def recall(scene: Scene[Any], name: str) -> Spell | None:
    key = spell_key(name)
    secrets: tuple[Spell, ...] = scene.sheet.secret_spells
    own = next((s for s in secrets if spell_key(s.name) == key), None)
    if own and scene.unseen:
        return own
    known = scene.world.fact(f"spell:{key}")
    return Spell(*known) if known else own


def remember(scene: Scene[Any], spell: Spell) -> None:
    """Remember a spell for the campaign or, if it is cast in secret, for the character alone."""
    key = spell_key(spell.name)
    if scene.unseen:
        kept = [s for s in scene.sheet.secret_spells if spell_key(s.name) != key]
        kept.append(replace(spell, gm_only=scene.secret))
        scene.sheet.secret_spells = tuple(kept)[-SECRET_SPELL_LIMIT:]
    else:
        scene.world.note(f"spell:{key}", [spell.name, spell.level, spell.note])


def spell_names(world: World) -> list[str]:
    """Every spell that anyone may know of: remembered ones, then the list."""
    listed = world.tables.get("spells")
    names = [known[0] for known in world.facts("spell:")]
    return list(_by_key(names + [row.name for row in listed.rows] if listed else names).values())


def suggest_spells(typed: str, world: World, sheet: Sheet | None) -> list[str]:
    own = [spell.name for spell in sheet.secret_spells] if sheet else []
    return _closest(typed, own + spell_names(world))


def _by_key(names: list[str]) -> dict[str, str]:
    """The first spelling of each spell."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(spell_key(name), name)
    return spellings


def _closest(typed: str, names: list[str], limit: int = 25) -> list[str]:
    """Suggestions, whichever way round the list or the typist puts "Invisibility, Greater"."""
    spellings, written = _by_key(names), fold(typed)
    begun = [name for name in spellings.values() if fold(name).startswith(written)]
    found = [spellings[key] for key in suggest(spell_key(typed), spellings, limit)]
    return list(dict.fromkeys(begun + found))[:limit]


def near_spells(world: World, name: str) -> list[str]:
    """What a mistyped name may have meant, among the spells that anyone may know of."""
    return _closest(name, spell_names(world), 3)


def unknown_spell(scene: Scene[Any], name: str | None) -> Refusal:
    """The refusal of a cast whose level cannot be found."""
    if name is None:
        return Refusal("Give a `spell`, a `level` or both, such as `/cast level:1`.")
    near = [f"**{escape(known)}**" for known in near_spells(scene.world, name)]
    guess = f" Did you mean {listing(near)}?" if near else ""
    return Refusal(
        f"I don't know the level of {quote(name)}.{guess} "
        "For a new spell, add `level` this once and it will be remembered."
    )


def named_spell(scene: Scene[Any], name: str | None, level: int | None) -> Spell:
    """The spell meant, for a system with no list. An unnamed one has the name ""."""
    known = recall(scene, name) if name else None
    if level is None:
        if known is None:
            raise unknown_spell(scene, name)
        return known
    spell = Spell(known.name if known else name or "", level)
    if name and spell != known:
        remember(scene, spell)
    return spell
