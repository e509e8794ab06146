"""The strong bot. search.py tells how it chooses."""
