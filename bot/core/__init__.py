"""What every game is made of: dice, sheets, events, tables, the calendar. No Discord, no SQL."""
