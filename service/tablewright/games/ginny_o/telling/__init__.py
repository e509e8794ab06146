"""Ginny-O in words and pictures."""
