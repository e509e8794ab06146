"""Ginny-O in a terminal, and in a review."""
