"""Reaching a server.

A command either connects to the one that its options name, or starts a private one on loopback, which
ends when the command does.
"""
