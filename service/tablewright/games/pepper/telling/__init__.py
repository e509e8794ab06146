"""Pepper in words and pictures."""
