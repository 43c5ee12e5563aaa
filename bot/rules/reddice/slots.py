"""The day's slots: spending them, recasting what they held, and resting (rules 1 and 2)."""

from bot.core.errors import Refusal, Unclear
from bot.core.options import Options
from bot.core.sheet import Spell
from bot.core.spellbook import Spellbook
from bot.core.spellbook.respelling import Respelling
from bot.core.system import Action
from bot.core.text import OFFER_LIMIT, count, escape, listing, spell_key
from bot.rules.reddice import dials, events
from bot.rules.reddice.corruption import Caster, pool_after
from bot.rules.reddice.sheet import Expended, RedDiceSheet


def spend_slot(scene: Caster, spell: Spell) -> None:
    sheet = scene.sheet
    spared, sign = pool_after(sheet, spell, scene.world), dials.SIGN_ON.value(scene.world)
    scene.tell(events.SlotCast(spell.name, spell.level, spared, sign))
    if sheet.slots:
        sheet.expended = (*sheet.expended_today(scene.today), _expended(scene, spell))
        sheet.expended_on = scene.today
        scene.tell(events.SlotsLeft(tuple(sheet.slots_left(scene.today).items())))


def claim_expended(scene: Caster, spell: Spell) -> None:
    """Refuse Red Dice unless every slot is spent, and one of them on this spell.

    A slot spent with no name may have held any spell of its level, and takes this one's name.
    """
    sheet = scene.sheet
    _require_all_spent(scene, spell)
    today = list(sheet.expended_today(scene.today))
    keys = {spell_key(slot.name) for slot in today if slot.level == spell.level}
    if not spell.name or spell_key(spell.name) in keys:
        return
    for place, slot in enumerate(today):
        if slot.level == spell.level and not slot.name:
            today[place] = _expended(scene, spell)
            sheet.expended = tuple(today)
            return
    known = list(dict.fromkeys(s.name for s in today if s.name and not s.secret))[:OFFER_LIMIT]
    advice = f"Try {listing(f'**{escape(name)}**' for name in known)}, or rest" if known else "Rest"
    raise Unclear(
        f"Red Dice only recast a spell expended today, and no level {spell.level} slot went on "
        f"**{escape(spell.name)}**. {advice} with `/reddice rest`.",
        choices=known,
        option="spell",
    )


def rest(scene: Caster, options: Options) -> None:
    scene.tell(events.Rested(scene.sheet.pool))
    scene.sheet.expended, scene.sheet.expended_on = (), None
    scene.lapse()


def _expended(scene: Caster, spell: Spell) -> Expended:
    return Expended(spell.name, spell.level, scene.unseen)


def _require_all_spent(scene: Caster, spell: Spell) -> None:
    slots = scene.sheet.slots_left(scene.today)
    if spell.level not in slots:
        raise Refusal(
            f"That character has no level {spell.level} slots: the sheet's `slots` are "
            f"`{scene.sheet.slots}`. Change them with `/reddice edit`."
        )
    if left := [count(n, f"level {level} slot") for level, n in slots.items() if n]:
        gone = "" if slots[spell.level] else f"No level {spell.level} slot is left. "
        raise Refusal(
            f"{gone}Red Dice come only once all the day's slots are spent. "
            f"Spend {listing(left, 'and')} with `/cast` first."
        )


def _respell(respelling: Respelling[RedDiceSheet]) -> bool:
    """Name the slot anew, unless a rest or a new day has brought it back."""
    sheet, first, amended, _ = respelling
    spent = len(first.expended)
    if (sheet.expended_on, sheet.expended[:spent]) != (first.expended_on, first.expended):
        return True
    later = sheet.expended[spent:]
    if later and [s.level for s in first.expended] != [s.level for s in amended.expended]:
        return False
    sheet.expended = (*amended.expended, *later)
    return True


SPELLBOOK = Spellbook(records=("expended",), respell=_respell)
REST = Action("rest", "Rest, and get your slots back. The pool stays", Options, rest, rolls=False)
