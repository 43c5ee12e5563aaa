"""A Discord bot for tabletop campaigns in which magic corrupts the caster."""
