"""What a score means for a character (rules 14, 15, 17 and 19), and what is due next."""

from functools import lru_cache

from bot.core.effects import Effect
from bot.core.system import Threshold
from bot.core.text import naming, signed
from bot.core.world import World
from bot.rules.pathfinder import dials
from bot.rules.pathfinder.pollution import find_area
from bot.rules.pathfinder.possession import might_of, possessor
from bot.rules.pathfinder.purification import dawns_to_save
from bot.rules.pathfinder.sheet import PathfinderSheet, modifier_of
from bot.rules.shared.wording import when

FAINT = 6
AURAS = ((21, "overwhelming"), (16, "strong"), (11, "moderate"), (FAINT, "faint"), (0, "none"))


def aura(score: int) -> str:
    return next(strength for least, strength in AURAS if score >= least)


def bonus_spells(ability: int) -> list[int]:
    """Bonus spells a day, from spell level 1 up."""
    modifier = modifier_of(ability)
    return [(modifier - level) // 4 + 1 for level in range(1, min(modifier, 9) + 1)]


def _step(sheet: PathfinderSheet, world: World) -> int:
    return min(9, sheet.alignment + (sheet.score // 5 if world.on("alignment_shift") else 0))


def alignment(sheet: PathfinderSheet, world: World) -> str:
    return _named(_step(sheet, world))


def _named(step: int) -> str:
    return f"{step} ({('good', 'neutral', 'evil')[(step - 1) // 3]})"


def _highest_spell_level(sheet: PathfinderSheet) -> str:
    """The lower of what the class and the ability allow, and corruption's part in it."""
    ability = sheet.casting_ability
    clean, now = (min(sheet.class_spell_level, ability + n - 10) for n in (0, sheet.score))
    if now < 0:
        return "none"
    if now > clean:
        return f"{now} (+{now - clean} from corruption)"
    if now < sheet.class_spell_level:
        return f"{now} (the class allows {sheet.class_spell_level})"
    return f"{now} (the class's limit, so corruption adds none)" if sheet.score else str(now)


def figures(sheet: PathfinderSheet, world: World) -> dict[str, str]:
    ability, swollen = sheet.casting_ability, sheet.casting_ability + sheet.score
    extra = bonus_spells(swollen)[: sheet.tradition.progression.top]
    bonus = ", ".join(f"L{level} +{n}" for level, n in enumerate(extra, 1))
    shown = {"Level": str(sheet.level)}
    if sheet.cl:
        shown |= {
            "Class": sheet.caster_class + (" (evil patron)" if sheet.evil_patron else ""),
            "Caster level": str(sheet.cl),
            sheet.tradition.ability: f"{ability}"
            + (f" (counts as {swollen} for spells)" if sheet.score else ""),
            "Highest spell level": _highest_spell_level(sheet),
            "Bonus spells": bonus or "none",
        }
    shown["Will"] = signed(sheet.will)
    if sheet.fortitude is not None:
        shown["Fortitude"] = signed(sheet.fortitude)
    elif world.on("pollution"):
        shown["Fortitude"] = naming("+0 (not set: add it with ", "/pathfinder edit", ")")
    if sheet.con is not None:
        left = max(0, sheet.con - sheet.con_damage)
        shown["Con"] = f"{left} of {sheet.con}" if sheet.con_damage else str(sheet.con)
    elif sheet.con_damage:
        shown["Con"] = signed(-sheet.con_damage)
    shown |= {
        "Cap": str(sheet.dial(dials.CAP, world)),
        "Detect evil": aura(sheet.score),
        "Alignment": alignment(sheet, world),
    }
    if area := find_area(world, sheet.area):
        shown["Area"] = f"{area.name} (intensity {area.intensity})"
    return shown | _possessor_figures(sheet, world)


def _possessor_figures(sheet: PathfinderSheet, world: World) -> dict[str, str]:
    if (creature := possessor(sheet, world)) is None:
        return {}
    shown = {"Name": creature.name}
    if might := might_of(creature):
        shown |= {"HD": str(might.hd), "Charisma": str(might.cha)}
        shown |= {"Will save": f"DC {might.save_dc}", "Exorcism": f"DC {might.exorcism_dc}"}
    if creature.day is not None:
        shown["Came on"] = f"day {creature.day:,}"
    return shown | ({"Wants": creature.description} if creature.description else {})


def effects(sheet: PathfinderSheet, world: World) -> list[str]:
    score = sheet.score
    shifted = _step(sheet, world) if score >= 5 and world.on("alignment_shift") else None
    return list(_effects(score, sheet.penalty, score >= sheet.dial(dials.EVIL_AT, world), shifted))


@lru_cache(maxsize=1024)
def _effects(score: int, penalty: int, evil: bool, shifted: int | None) -> tuple[Effect, ...]:
    held = [
        ("resist", f"{signed(penalty)} to resist", score >= 5),
        ("diplomacy", "−2 Diplomacy with the uncorrupted", score >= 5),
        ("evil", "counts as evil", evil),
        (f"aura {aura(score)}", f"{aura(score)} evil aura", score >= FAINT),
        ("attitude", "the uncorrupted start one attitude step worse", score >= 10),
    ]
    if shifted is not None:
        held.append((f"alignment {(shifted - 1) // 3}", f"alignment {_named(shifted)}", True))
    return tuple(Effect(key, words) for key, words, holds in held if holds)


def due(sheet: PathfinderSheet, world: World) -> list[str]:
    coming = []
    known = sheet if world.setting("possession") == "secret" else sheet.redacted()
    if world.on("doorway") and sheet.score and not known.has("possessed"):
        chance = min(100, sheet.dial(dials.DOORWAY_CHANCE, world))
        coming.append(f"{chance}% chance of a possession attempt at dawn")
    creature = possessor(sheet, world) if world.on("struggle") else None
    if might := creature and might_of(creature):
        coming.append(f"struggle against the possessor at dawn (DC {might.save_dc})")
    if area := find_area(world, sheet.area):
        coming.append(f"pollution save at dawn (DC {area.dc})")
    elif dawns := dawns_to_save(sheet, world):
        coming.append(f"abstinence save {when(dawns)} (DC {sheet.dial(dials.CURE_DC, world)})")
    return coming


def thresholds(sheet: PathfinderSheet, world: World) -> list[Threshold]:
    cap, every, evil_at = (
        sheet.dial(d, world) for d in (dials.CAP, dials.MARK_EVERY, dials.EVIL_AT)
    )
    labels = {tier: ["a mark"] for tier in range(every, cap + 1, every)}
    evil = "a paladin falls" if sheet.caster_class == "paladin" else "counts as evil"
    penalties = ((score, f"−{score // 5} to resist") for score in range(5, cap + 1, 5))
    for score, label in (*penalties, (evil_at, evil), (10, "worse attitudes"), (cap, "the cap")):
        if 0 < score <= cap:
            labels.setdefault(score, []).append(label)
    return [Threshold(score, ", ".join(labels[score])) for score in sorted(labels)]
