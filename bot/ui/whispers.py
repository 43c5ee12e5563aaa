"""A whisper as its player reads it, and as the GMs do."""

import discord
from discord import ButtonStyle

from bot.core.text import clip, count, escape, listing, signed
from bot.rules.shared.bargains import BONUS_NAME
from bot.service.ledger.limits import WHISPER_LENGTH
from bot.store.waiting.whispers import Addressed, Answer, Whisper
from bot.ui.buttons import button, form
from bot.ui.reply import ButtonRow, Reply, card, fit

_TITLE_LIMIT = 45
# Of a whisper or a reply, in the inbox.
_BRIEF = 150
_ANSWERS: dict[str | None, str] = {
    None: "has yet to answer",
    Answer.ACCEPTED: "accepts",
    Answer.REFUSED: "refuses",
    Answer.REPLIED: "replies to",
    Answer.DISMISSED: "has read and dismissed",
}


def whisper_card(one: Addressed) -> Reply:
    """For its player, in a direct message or after a command."""
    whisper, name = one.whisper, escape(one.character)
    where = whisper.campaign_id, whisper.code
    voice = f"**{escape(whisper.voice)}**" if whisper.voice else "A voice"
    lines = [f"{voice} whispers to **{name}**:", f"> {escape(whisper.text)}"]
    if whisper.is_offer:
        lines.append(f"Accept, and take {_terms(whisper)}.")
        lines.append(_what_shows(whisper))
        row = [
            button("Accept", "accept", *where, one.key, style=ButtonStyle.danger),
            button("Refuse", "refuse", *where),
        ]
    else:
        row = [
            button("Reply", "reply", *where, style=ButtonStyle.primary),
            button("Dismiss", "heard", *where),
        ]
    return card(lines, footer=f"{one.campaign} · Only you and the GMs can read this", rows=[row])


def _terms(whisper: Whisper) -> str:
    price = f"**{signed(whisper.points)}** {escape(whisper.score_name)}"
    terms = [price] if whisper.points else []
    if whisper.bonus:
        lasts = f"for {count(whisper.days, 'dawn')}" if whisper.days else "until it is cleared"
        terms.append(f"**{signed(whisper.bonus)}** to saves and checks {lasts}")
    return listing(terms, "and")


def _what_shows(whisper: Whisper) -> str:
    named = f", with the bonus as *{BONUS_NAME}*" if whisper.bonus else ""
    return f"The others would see only the change to the sheet{named}."


def _for_gms(one: Addressed, length: int = WHISPER_LENGTH) -> list[str]:
    whisper = one.whisper
    what = "an offer" if whisper.is_offer else "a whisper"
    voice = f" from **{escape(whisper.voice)}**" if whisper.voice else ""
    did, since = (
        ("accepted", ", but that was undone") if one.undone else (_ANSWERS[whisper.answer], "")
    )
    lines = [
        f"**{escape(one.character)}** {did} {what}{voice}{since}:",
        f"> {escape(clip(whisper.text, length))}",
    ]
    if whisper.is_offer:
        entry = f", in entry `{whisper.entry}`" if whisper.entry else ""
        lines.append(f"Terms: {_terms(whisper)}{entry}.")
    if whisper.reply:
        lines.append(f"Reply: {escape(clip(whisper.reply, length))}")
    return lines


def _withdraw_row(whisper: Whisper) -> ButtonRow:
    return [button("Withdraw", "withdraw", whisper.campaign_id, whisper.code)]


def sent_reply(one: Addressed, *, direct: bool) -> Reply:
    how = (
        "Sent as a direct message. It also comes privately with their next command."
        if direct
        else "Discord took no direct message for them. It comes privately with their next command."
    )
    lines = [f"Whispered to **{escape(one.character)}**'s player. {how}", "", *_for_gms(one)]
    return card(lines, rows=[_withdraw_row(one.whisper)])


def answer_card(one: Addressed) -> Reply:
    """For the feed, and for **In full**."""
    return card(_for_gms(one), footer="Secret")


def inbox_item(one: Addressed) -> tuple[list[str], ButtonRow]:
    whisper, lines = one.whisper, _for_gms(one, _BRIEF)
    where = whisper.campaign_id, whisper.code
    row = [button("Dismiss", "noted", *where)] if whisper.answer else [*_withdraw_row(whisper)]
    if lines != _for_gms(one):
        row.append(button("In full", "whisper", *where))
    if whisper.entry:
        row.append(button("Result", "entry", whisper.campaign_id, whisper.entry))
    return lines, row


def words_form(title: str, custom_id: str, label: str) -> discord.ui.Modal:
    box = {"style": discord.TextStyle.paragraph, "max_length": WHISPER_LENGTH}
    return form(fit(title, _TITLE_LIMIT), custom_id, "text", label, "", **box)
