"""The buttons under a refusal. Most run its command again, with one thing put right."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from discord import Interaction, app_commands
from discord.ui import Modal

from bot.core.errors import Refusal, RuleOff, StatsMissing, Unclear
from bot.core.text import clean, fold, split_list
from bot.service.access.caller import Caller
from bot.service.access.seat import About, WhichCampaign
from bot.service.manage import house_rules
from bot.service.prompts import reruns
from bot.store.engine import Database
from bot.store.records import new_code
from bot.store.waiting.reruns import Rerun
from bot.ui.buttons import ROW_LIMIT, button
from bot.ui.manage.house import lacking_form
from bot.ui.reply import Item, Reply, note

_BUTTONS = ROW_LIMIT * 5


@dataclass(frozen=True)
class Line:
    """A command as it was typed, with its options as Discord sends them."""

    name: str
    options: dict[str, Any]
    # The answer to "which campaign?", once it has been given.
    campaign_id: int | None = None


@dataclass(frozen=True)
class Tap:
    """A click that stands for a command."""

    rerun: Rerun
    line: Line


def tap_of(interaction: Interaction) -> Tap | None:
    return interaction.extras.get(Tap)


async def run_again(interaction: Interaction, tap: Tap) -> None:
    """Run the command as discord.py would, if the click had been that command."""
    tree: app_commands.CommandTree[Any] = interaction.client.tree  # type: ignore[attr-defined]
    leaves = (one for one in tree.walk_commands() if isinstance(one, app_commands.Command))
    command = {one.qualified_name: one for one in leaves}[tap.line.name]
    options: Any = [
        {"name": name, "type": one.type.value, "value": tap.line.options[name]}
        for one in command.parameters
        if (name := one.display_name) in tap.line.options
    ]
    resolved: Any = tap.rerun.resolved
    interaction.extras[Tap] = tap
    try:
        given = app_commands.Namespace(interaction, resolved, options)
        await command._invoke_with_namespace(interaction, given)
    except app_commands.AppCommandError as error:
        await tree.on_error(interaction, error)


async def put_back(database: Database, interaction: Interaction) -> None:
    """After a tap that changed nothing, let its buttons work again."""
    if tap := tap_of(interaction):
        await reruns.keep(database, tap.rerun)


async def offer(
    database: Database, interaction: Interaction, caller: Caller, refusal: Refusal
) -> Reply | None:
    """The refusal with its buttons, if it has any."""
    text, (line, resolved) = str(refusal), _typed(interaction)
    mend, form = await _mending(database, caller, refusal)
    choices = ([("Try again", line)] if mend else _choices(refusal, line)) if line else []
    if len(choices) > _BUTTONS:
        text += f" I can offer only {_BUTTONS}: for another, type this where it is played."
    shown = [mend] if mend else []
    if choices:
        labels, lines = zip(*choices[:_BUTTONS], strict=True)
        who, code = (caller.guild_id, caller.user_id), new_code()
        await reruns.keep(database, Rerun(code, *who, caller.at, [*map(asdict, lines)], resolved))
        shown += [button(label, "rerun", 0, code, n) for n, label in enumerate(labels)]
    if not shown:
        return None
    reply = note(text, rows=[shown[at : at + ROW_LIMIT] for at in range(0, len(shown), ROW_LIMIT)])
    # A tap has used up its own buttons, so these take their place.
    reply.refused = not tap_of(interaction)
    reply.form = form if interaction.command else None
    return reply


async def _mending(
    database: Database, caller: Caller, refusal: Refusal
) -> tuple[Item | None, Modal | None]:
    """The button that removes the refusal's cause, and its form if it has one."""
    if isinstance(refusal, RuleOff) and (mine := await reruns.campaign_run_by(database, caller)):
        return button("Turn on", "switch", mine, refusal.setting), None
    if isinstance(refusal, StatsMissing) and refusal.character_key:
        found = await house_rules.stats_lacking(database, caller, About(key=refusal.character_key))
        form = lacking_form(*found)
        return button("Enter stats", form.custom_id), form
    return None, None


def _typed(interaction: Interaction) -> tuple[Line | None, dict[str, Any]]:
    if tap := tap_of(interaction):
        return tap.line, tap.rerun.resolved
    if interaction.command is None:
        return None, {}
    data: dict[str, Any] = dict(interaction.data or {})
    options = data.get("options", [])
    # A subcommand comes as an option that holds the real ones.
    while options and "value" not in options[0]:
        options = options[0].get("options", [])
    given = {option["name"]: option["value"] for option in options}
    return Line(interaction.command.qualified_name, given), data.get("resolved", {})


def _choices(refusal: Refusal, line: Line) -> list[tuple[str, Line]]:
    """Each button's label, and the command that it runs."""
    match refusal:
        case WhichCampaign():
            return [(one.name, replace(line, campaign_id=one.id)) for one in refusal.campaigns]
        case Unclear() if place := _place(refusal, line.options):
            name, before, after = place
            return [
                (label, replace(line, options=line.options | {name: before + value + after}))
                for label, value in zip(refusal.labels, refusal.choices, strict=True)
            ]
    return []


def _place(unclear: Unclear, options: Mapping[str, Any]) -> tuple[str, str, str] | None:
    """The option that holds the unclear words, and its text on either side. Never a guess."""
    if not unclear.typed:
        return (unclear.option, "", "") if unclear.option else None
    texts = {name: clean(value) for name, value in options.items() if isinstance(value, str)}
    for find in (_as_whole, _as_item, _as_word):
        found = {name: at for name, text in texts.items() if (at := find(unclear.typed, text))}
        if unclear.option in found or len(found) == 1:
            name = unclear.option if unclear.option in found else next(iter(found))
            return name, *found[name]
        if found:
            break
    return None


def _as_whole(typed: str, text: str) -> tuple[str, str] | None:
    """Settings and presets are looked for with other marks between their words."""
    first, second = (re.sub("[ _-]", "", fold(one)) for one in (typed, text))
    return ("", "") if first == second else None


def _as_item(typed: str, text: str) -> tuple[str, str] | None:
    items = split_list(text)
    for at, item in enumerate(items):
        if _as_whole(typed, item):
            return ", ".join([*items[:at], ""]), ", ".join(["", *items[at + 1 :]])
    return None


def _as_word(typed: str, text: str) -> tuple[str, str] | None:
    found = re.search(rf"(?<!\w){re.escape(typed)}(?![^\W\d])", text, re.IGNORECASE)
    return (text[: found.start()], text[found.end() :]) if found else None
