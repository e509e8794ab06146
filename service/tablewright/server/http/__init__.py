"""The HTTP adapter: the same calls by the Connect protocol, and the web table."""
