"""Discord forgets a form's text once it is sent, so a refusal keeps it for **Edit again**."""

import re
from collections.abc import Mapping
from typing import Any

import discord

from bot.core.text import escape, size
from bot.service.ledger.summaries import plain
from bot.ui.buttons import button
from bot.ui.reply import COLOUR, Reply, Upload

_LABEL = "Edit again"
_EMBED_LIMIT = 4096
# Each field's text is a block of code, under the field's id unless that is this one.
_MAIN = "text"
_BLOCK = re.compile(r"([^\n]*)\n?```\n(.*?)\n```\n?", re.DOTALL)


def filled_in(interaction: discord.Interaction) -> dict[str, str]:
    """The text of each of a sent form's fields, by its id."""
    data: dict[str, Any] = dict(interaction.data or {})
    boxes = (row["component"] for row in data.get("components", ()))
    return {box["custom_id"]: str(box["value"]) for box in boxes}


def hand_back(refusal: Reply, form_id: str, filled: Mapping[str, str]) -> None:
    """The button has the form's own id, so whatever answers the form must also open it."""
    typed = {field: text for field, text in filled.items() if text}
    shown = "\n".join(_block(field, text) for field, text in typed.items())
    if size(shown) > _EMBED_LIMIT:
        text = "\n\n".join(typed.values())
        refusal.files.append(Upload("typed.txt", text.encode(errors="replace")))
    elif typed:
        refusal.embed = discord.Embed(description=shown, colour=COLOUR)
        refusal.rows = [[button(_LABEL, form_id)], *refusal.rows]


def _block(field: str, text: str) -> str:
    heading = "" if field == _MAIN else f"{escape(field)}\n"
    return heading + "```\n" + text.replace("`", "`\u200b") + "\n```"


def handed_back(click: discord.Interaction) -> dict[str, str]:
    """What `hand_back` was given, if this is a click on its button."""
    message = click.message
    if not (message and message.embeds):
        return {}
    items = (item for row in message.components for item in getattr(row, "children", ()))
    if not any(i.custom_id == click.custom_id and getattr(i, "label", "") == _LABEL for i in items):
        return {}
    blocks = _BLOCK.findall(message.embeds[0].description or "")
    return {plain(field) or _MAIN: text.replace("`\u200b", "`") for field, text in blocks}


def refilled(form: discord.ui.Modal, click: discord.Interaction) -> discord.ui.Modal:
    typed = handed_back(click)
    for box in form.walk_children():
        if isinstance(box, discord.ui.TextInput):
            box.default = typed.get(box.custom_id, box.default)
    return form
