"""The fault drill: kill the bot again and again under load, then see that nothing was lost."""
