"""Reaching a server, or starting one of one's own."""
