"""Ginny-O at the prompt."""
