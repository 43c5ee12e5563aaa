"""The buttons and menus of a choice that a rule asks for. Its labels are a GM's own text."""

import discord
from discord import ButtonStyle

from bot.core.text import unaccented
from bot.service.prompts.asking import open_choice
from bot.service.results import Asked
from bot.store.waiting.prompts import StoredPrompt
from bot.ui.buttons import button, cancel_button
from bot.ui.reply import ButtonRow, Item, fit

# A message has five rows, and the last is for buttons.
_MENU, _PAGE = 25, 100
_OPTION_LIMIT = 100


def choice_buttons(prompt: StoredPrompt, style: ButtonStyle = ButtonStyle.primary) -> list[Item]:
    """One for each choice, or none if they belong in a menu."""
    question = open_choice(prompt)
    labels = [] if question and question.in_menu else prompt.choices
    where = prompt.campaign_id, prompt.code
    return [button(text, "answer", *where, n, style=style) for n, text in enumerate(labels)]


def show_button(prompt: StoredPrompt) -> Item:
    return button("Show it", "odds", prompt.campaign_id, prompt.code)


def inbox_row(prompt: StoredPrompt) -> list[Item]:
    """A row holds five buttons, so five choices are left for **Show it** to offer."""
    choices = choice_buttons(prompt)
    row = [*(choices if len(choices) < 5 else ()), show_button(prompt)]
    return [*row[:4], cancel_button(prompt)]


def choice_rows(asked: Asked, page: int, sought: str, *, may_cancel: bool) -> list[ButtonRow]:
    """A menu shows one page of its choices or, given `sought`, those with that in their names."""
    prompt = asked.prompt
    last = [cancel_button(prompt)] if may_cancel else []
    if asked.for_others:
        return [last]
    if choices := choice_buttons(prompt):
        return [choices[:3], [*choices[3:], *last]]
    where = prompt.campaign_id, prompt.code
    found = [n for n, text in enumerate(prompt.choices) if unaccented(sought) in unaccented(text)]
    shown = found[page * _PAGE : (page + 1) * _PAGE]
    turns = {
        "Previous": (page - 1, page > 0),
        "Next": (page + 1, not sought and len(found) > (page + 1) * _PAGE),
        "Show all": (0, bool(sought)),
    }
    row = [button(name, "choices", *where, to) for name, (to, on) in turns.items() if on]
    if len(prompt.choices) > _PAGE:
        row.append(button("Find", "find", *where))
    menus = [[_menu(asked, shown[at : at + _MENU])] for at in range(0, len(shown), _MENU)]
    return [*menus, [*row, *last]]


def _menu(asked: Asked, places: list[int]) -> Item:
    prompt = asked.prompt
    options = [
        discord.SelectOption(
            label=fit(prompt.choices[n], _OPTION_LIMIT),
            value=str(n),
            description=fit(asked.hints.get(prompt.choices[n], ""), _OPTION_LIMIT) or None,
        )
        for n in places
    ]
    span = f"{fit(options[0].label, 40)} … {fit(options[-1].label, 40)}"
    return discord.ui.Select(
        custom_id=f"pick:{prompt.campaign_id}:{prompt.code}:{places[0]}",
        placeholder=span if len(prompt.choices) > _MENU else "Choose one",
        options=options,
    )
