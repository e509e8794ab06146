"""Choosing and listing games without auditing them.

Each game is reduced to a summary, which the filters accept or pass over, and the table prints.
"""
