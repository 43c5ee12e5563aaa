"""One module a use case. Each checks rights, and writes only through the ledger."""
