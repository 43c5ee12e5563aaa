"""The errors that users may read."""

from collections.abc import Iterable


class Refusal(Exception):
    """A request that was not carried out.

    The message is Markdown, shown privately. It names the cause and what to do next, and any
    user's text in it has been through `bot.core.text.escape`.
    """

    # Whose action a rule refused, if it was a rule that refused.
    character_key = ""


# These cross from a worker, so each must be able to be made from its message alone.
class Unclear(Refusal):
    """The command may work with one of `choices` in place of `typed`. Each becomes a button.

    `option` says where `typed` is, in case it is empty or several options have the same words.
    """

    def __init__(
        self, message: str, typed: str = "", choices: Iterable[str] = (), option: str = ""
    ) -> None:
        super().__init__(message)
        self.typed, self.option = typed, option
        self.labels = self.choices = tuple(choices)


class RuleOff(Refusal):
    """A GM can turn that setting on."""

    def __init__(self, message: str, setting: str = "") -> None:
        super().__init__(message)
        self.setting = setting


class StatsMissing(Refusal):
    """A sheet lacks a number that house rules need."""
