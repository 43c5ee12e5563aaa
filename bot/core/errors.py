"""The one kind of error that users may read."""


class Refusal(Exception):
    """A request that was not carried out.

    The message is Markdown, shown privately. It names the cause and what to do next, and any
    user's text in it has been through `bot.core.text.escape`.
    """
