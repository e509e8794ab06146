"""Pepper in a terminal, and in a review."""
