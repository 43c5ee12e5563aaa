"""What becomes of a message once one of its questions has been answered."""

from typing import Any

import discord

# Their buttons may take several rows. Each id goes on with the campaign and the prompt's code.
_PROMPT_VERBS = ("answer", "enter", "cancel", "pick", "choices", "find", "rerun")
# These share a card's one row with other buttons, which stay.
_SHARING_VERBS = ("decide", "marks", "switch")
WILL_WAIT = "Nothing changes until you choose. This will wait."
DICE_STAND = "These dice stand. If dawn comes first, it takes the first choice."
_FOOTER_LIMIT = 2048


def _question(custom_id: str) -> object:
    verb, *rest = custom_id.split(":")
    if verb == "decide":
        return rest[:3]
    return rest[:2] if verb in _PROMPT_VERBS else custom_id


def _view(clicked: discord.Message) -> discord.ui.View:
    view = discord.ui.View.from_message(clicked, timeout=None)
    assert isinstance(view, discord.ui.View)
    view.stop()
    return view


def _spent(view: discord.ui.View, used: str) -> list[discord.ui.Item[Any]]:
    """The question's buttons, with the rest of their rows unless they share one."""
    asking = [i for i in view.children if _question(getattr(i, "custom_id", "")) == _question(used)]
    if used.partition(":")[0] in _SHARING_VERBS:
        return asking
    rows = {item.row for item in asking}
    return [item for item in view.children if item.row in rows]


def asks_nothing_else(clicked: discord.Message, used: str) -> bool:
    view = _view(clicked)
    return len(_spent(view, used)) == len(view.children)


def answered(clicked: discord.Message, used: str) -> dict[str, Any]:
    """The edit that takes the question's buttons away, and says which was chosen."""
    view, chosen = _view(clicked), None
    for item in _spent(view, used):
        view.remove_item(item)
        if isinstance(item, discord.ui.Button) and item.custom_id == used:
            chosen = f"Chosen: {item.label}"
    if not (chosen and clicked.embeds):
        return {"view": view}
    *others, last = (embed.copy() for embed in clicked.embeds)
    kept = (last.footer.text or "").removesuffix(WILL_WAIT).removesuffix(DICE_STAND)
    footer = filter(None, [kept, chosen])
    last.set_footer(text=" · ".join(footer)[:_FOOTER_LIMIT])
    return {"view": view, "embeds": [*others, last]}


def as_new(clicked: discord.Message) -> dict[str, Any]:
    """The edit that clears a menu, which Discord would not otherwise let anyone use twice alike."""
    return {"view": _view(clicked)}
