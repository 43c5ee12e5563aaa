"""Results into embeds, buttons and charts. Nothing here changes anything."""
