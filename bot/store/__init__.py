"""The database: schema, engine and queries. It holds sheets as plain fields, and no rules."""
