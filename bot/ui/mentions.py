"""Showing each command that a message names as Discord's clickable mention."""

import re

import discord

from bot.core.text import size
from bot.rules.shared.suggested_commands import CODE

# Each command's id, by its whole name. A command that is not here stays plain text.
COMMAND_IDS: dict[str, int] = {}
_TEXT_LIMIT, _DESCRIPTION_LIMIT, _FIELD_LIMIT, _EMBED_LIMIT = 2000, 4096, 1024, 6000


def in_text(text: str, limit: int = _TEXT_LIMIT) -> str:
    """A mention is longer than its command, so those that would pass the limit stay plain."""
    room = limit - size(text)

    def mention(code: re.Match[str]) -> str:
        nonlocal room
        if (name := code["command"]) not in COMMAND_IDS:
            return code[0]
        options = f" `{code['options'].lstrip()}`" if code["options"] else ""
        made = f"</{name}:{COMMAND_IDS[name]}>{options}"
        if (growth := len(made) - len(code[0])) > room:
            return code[0]
        room -= growth
        return made

    return CODE.sub(mention, text) if "`/" in text else text


def in_embed(embed: discord.Embed) -> discord.Embed:
    """The given embed is not altered. Discord draws mentions only in descriptions and fields."""
    texts = [embed.title, embed.description, embed.footer.text]
    texts += [text for field in embed.fields for text in (field.name, field.value)]
    if not any(text and "`/" in text for text in texts):
        return embed
    room = _EMBED_LIMIT - sum(size(text or "") for text in texts)

    def within(text: str, limit: int) -> str:
        nonlocal room
        made = in_text(text, min(limit, size(text) + room))
        room -= len(made) - len(text)
        return made

    parts = embed.to_dict()
    if "description" in parts:
        parts["description"] = within(parts["description"], _DESCRIPTION_LIMIT)
    if "fields" in parts:
        parts["fields"] = [
            {**field, "value": within(field["value"], _FIELD_LIMIT)} for field in parts["fields"]
        ]
    return discord.Embed.from_dict(parts)
