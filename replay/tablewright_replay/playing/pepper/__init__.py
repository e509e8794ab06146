"""Pepper at the prompt."""
