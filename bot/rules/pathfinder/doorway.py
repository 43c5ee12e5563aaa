"""Corruption's Doorway: the daily chance of possession (rules 20 to 23)."""

from dataclasses import replace

from bot.core.drawing import Drawn, use_one
from bot.core.errors import Refusal, Unclear
from bot.core.options import Options, name_option, option
from bot.core.sheet import Cause, Condition, Decision
from bot.core.system import Action, DecisionKind
from bot.core.tables import Row
from bot.core.text import OFFER_LIMIT, begins, match, quote, resembling, suggest
from bot.core.world import World
from bot.rules.faces import Omen
from bot.rules.pathfinder import dials, events, possession
from bot.rules.pathfinder.corruption import Caster, will_save
from bot.rules.pathfinder.possession import STRUGGLE, Might, in_secret, might_of, waiting
from bot.rules.pathfinder.tables import possessors_for


def _suggest_creatures(typed: str, world: World, sheet: object) -> list[str]:
    return suggest(typed, [row.name for row in world.tables["possessors"].rows])


class PossessOptions(Options):
    creature: str | None = name_option("Any creature (default: by CR)", None, _suggest_creatures)
    hd: int | None = option("Its Hit Dice, if it is not on the list", None, low=1, high=100)
    cha: int | None = option("Its Charisma score, likewise", None, low=0, high=100)


def open_doorway(scene: Caster) -> None:
    """Dawn's first rolls: what waited for a button, then the Doorway or the struggle."""
    inside = scene.sheet.condition("possessed")
    _roll_what_waited(scene)
    if scene.world.on("doorway") and scene.sheet.score:
        with scene.secretly(in_secret(scene)):
            if not _known_to_be_possessed(scene):
                _roll_doorway(scene)
    # There is no struggle at the dawn on which a creature came.
    if inside and inside is scene.sheet.condition("possessed") and scene.world.on("struggle"):
        possession.struggle(scene, inside)


def _roll_what_waited(scene: Caster) -> None:
    while decisions := scene.sheet.decisions and waiting(scene, RESIST, STRUGGLE):
        scene.close(decisions[:1])
        if decisions[0].kind == RESIST.kind:
            with scene.secretly(in_secret(scene)):
                _resist_waiting(scene, decisions[0])
        else:
            possession.settle_struggle(scene, decisions[0])


def _roll_doorway(scene: Caster) -> None:
    chance = scene.sheet.dial(dials.DOORWAY_CHANCE, scene.world)
    if scene.roll(Omen("Doorway", 100, chance, "The Doorway opens", "it opens", "it stays shut")):
        _attack(scene, _by_level(scene))


def possess(scene: Caster, options: PossessOptions) -> None:
    if held := scene.sheet.condition("possessed"):
        _identify(scene, held, options)
        return
    row = scene.world.tables["possessors"].find(options.creature) if options.creature else None
    if row is None and options.hd is not None and options.cha is not None:
        row = Row(options.creature or possession.UNNAMED)
    if row is None and options.creature:
        row = _by_prefix(scene, options.creature)
    with scene.secretly(in_secret(scene)):
        scene.tell(events.Beset())
        _attack(scene, row or _by_level(scene), options.hd, options.cha)


def _identify(scene: Caster, held: Condition, options: PossessOptions) -> None:
    creature = possession.behind(held, scene.world)
    if might_of(creature):
        raise Refusal("That character is possessed already. Use `/pathfinder release` first.")
    if options.hd is None or options.cha is None:
        raise Refusal(
            "That character is possessed already. Give the possessor's `hd` and `cha`, or use "
            "`/pathfinder release` first."
        )
    name = options.creature or creature.name
    possession.identify(
        scene, held, replace(creature, name=name, numbers=(options.hd, options.cha))
    )


def _known_to_be_possessed(scene: Caster) -> bool:
    """Whether those who see this roll know of a possession. If not, to skip it would tell them."""
    return scene.as_told(scene.sheet).has("possessed")


def _by_prefix(scene: Caster, typed: str) -> Row:
    rows = {row.name: row for row in scene.world.tables["possessors"].rows}
    if not any(begins(name, typed) for name in rows):
        near = resembling(typed, rows)[:OFFER_LIMIT]
        advice = "Choose one that is, or give" if near else "Give"
        words = f"{quote(typed)} is not on the list. {advice} its `hd` and `cha`."
        raise Unclear(words, typed, near, "creature")
    return rows[match(typed, rows, "creature")]


def _by_level(scene: Caster) -> Row:
    taken: set[str] = set()
    for other in map(scene.as_told, scene.company):
        inside = possession.possessor(other, scene.world)
        taken.update(one.name for one in (inside, *other.attackers) if one)
    rows = possessors_for(scene.world.tables["possessors"], scene.sheet.level, taken)
    return scene.pick_row("Possessor", rows, flavour=False)


def _attack(scene: Caster, row: Row, hd: int | None = None, cha: int | None = None) -> None:
    attacks: list[events.Attacked] = []

    def announce(drawn: Drawn) -> None:
        attacks.append(_attacked_by(drawn.row, hd, cha))
        scene.tell(attacks[0])

    # The save waits until the row's `then` has had its dice.
    use_one(scene, Drawn("possessors", row), announce)
    for attack in attacks:
        _save_against(scene, possession.creature_met(attack))


def _attacked_by(row: Row, hd: int | None, cha: int | None) -> events.Attacked:
    hd = int(row.cells["hd"]) if hd is None else hd
    cha = int(row.cells["cha"]) if cha is None else cha
    cr = row.cells.get("cr")
    nature = " ".join(filter(None, [cr and f"CR {cr}", row.cells.get("type")]))
    return events.Attacked(row.name, nature, row.description, hd, cha)


def _save_against(scene: Caster, creature: Cause) -> None:
    dc = Might(*creature.numbers).save_dc
    # A button would tell the player of a secret attack, and would lose `modifier` and `twice`.
    plain = not (scene.secret or scene.modifier or scene.twice)
    if scene.world.setting("doorway_save") == "player" and plain:
        scene.leave_open(RESIST.kind, creature.name, dc)
        if creature not in scene.sheet.attackers:
            scene.sheet.attackers += (creature,)
    else:
        _resist(scene, creature, dc)


def _resist(scene: Caster, creature: Cause, dc: int) -> None:
    # If another creature took possession while this attack waited, it stays.
    if _known_to_be_possessed(scene) or will_save(scene, dc, penalty=scene.sheet.penalty):
        scene.tell(events.Repelled(creature.name))
        return
    if earlier := scene.sheet.condition("possessed"):
        with scene.secretly():
            scene.tell(events.Ousted(earlier.detail))
    came = replace(creature, day=possession.day_now(scene))
    scene.afflict("possessed", f"by {creature.name}", secret=scene.secret, bonus=0, cause=came)
    if not scene.secret:
        scene.close(waiting(scene, RESIST, STRUGGLE))
        scene.sheet.attackers = ()


def _resist_waiting(scene: Caster, attack: Decision) -> None:
    """Roll for an attack that has just been closed. Releases before 1.2 kept no attacker."""
    attackers = scene.sheet.attackers
    alike = (one for one in attackers if one.name == attack.subject)
    creature = next(
        (one for one in alike if (might := might_of(one)) and might.save_dc == attack.number),
        None,
    ) or possession.named(scene.world, attack.subject)
    still = {decision.subject for decision in waiting(scene, RESIST)}
    scene.sheet.attackers = tuple(one for one in attackers if one.name in still)
    _resist(scene, creature, attack.number)


def _resist_now(scene: Caster, decision: Decision, choice: str) -> None:
    scene.tell(events.Resisting(decision.subject))
    _resist_waiting(scene, decision)


RESIST = DecisionKind(
    "resist",
    lambda attack: (
        f"must resist **{attack.subject}**: Will DC {attack.number}. "
        "If nobody does, the bot rolls at the next dawn."
    ),
    (possession.RESIST_LABEL,),
    _resist_now,
    gm=False,
)
POSSESS = Action("possess", "GM: start a possession attempt", PossessOptions, possess, gm=True)
