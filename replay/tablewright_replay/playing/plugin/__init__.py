"""A plug-in's game at the prompt."""
