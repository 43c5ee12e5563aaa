"""Slash commands and buttons. Each hands its options to the service, and shows the result."""
