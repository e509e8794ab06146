"""What an operator can see of a server: its log lines, its metrics and its health.

None of it ever holds a state, a token or a card, and writing it never makes a call wait.
"""
