"""A click on a button or a menu, or a form that has been filled in."""

from functools import partial
from typing import Any

from discord import Interaction, InteractionType

from bot.cogs.handler import Handler
from bot.cogs.respond import Fate, ask
from bot.ui.handing_back import filled_in


class Click:
    """Its id is not trusted: the service checks the server and the caller's rights again."""

    def __init__(self, handler: Handler, interaction: Interaction, data: dict[str, Any]) -> None:
        self.handler, self.interaction, self.data = handler, interaction, data
        self.verb, campaign, rest = (*data["custom_id"].split(":", 2), "", "")[:3]
        self.parts = rest.split(":") if rest else []
        self.campaign_id = (int(campaign[:18]) if campaign.isdecimal() else 0) or None
        self.show = partial(handler.show, interaction, campaign_id=self.campaign_id)
        self.do = partial(handler.do, interaction, campaign_id=self.campaign_id)
        self.request = partial(handler.request, interaction, campaign_id=self.campaign_id)
        self.open_form = partial(handler.open_form, interaction, campaign_id=self.campaign_id)
        self.ask = partial(ask, interaction)
        self.say = partial(handler.say, interaction)
        self.turn = partial(self.show, fate=Fate.TURNED)

    @property
    def submitted(self) -> bool:
        """Whether it is a form that has been filled in."""
        return self.interaction.type is InteractionType.modal_submit

    @property
    def in_private(self) -> bool:
        """Whether nobody else can see the message that was clicked."""
        return bool(self.interaction.message and self.interaction.message.flags.ephemeral)

    @property
    def typed(self) -> str:
        """The text of a form's one field."""
        return str(self.data["components"][0]["component"]["value"])

    @property
    def filled(self) -> dict[str, str]:
        """The text of each of a form's fields, by its id."""
        return filled_in(self.interaction)

    @property
    def chosen(self) -> list[str]:
        """The values that are ticked in a menu."""
        return list(self.data.get("values", ()))

    def beside(self, prefix: str) -> str | None:
        """The rest of the id of the last button in the clicked message that begins so."""
        ids = (item.custom_id or "" for item in reversed(self._items))
        return next((one.removeprefix(prefix) for one in ids if one.startswith(prefix)), None)

    @property
    def _items(self) -> list[Any]:
        rows = self.interaction.message.components if self.interaction.message else ()
        return [item for row in rows for item in getattr(row, "children", ())]

    @property
    def preselected(self) -> list[str]:
        """The values that were ticked in that menu before it was opened."""
        return [
            option.value
            for menu in self._items
            if menu.custom_id == self.data["custom_id"]
            for option in getattr(menu, "options", ())
            if option.default
        ]
