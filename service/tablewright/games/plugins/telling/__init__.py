"""Any plug-in's game in words and pictures: its own where it gives them, and otherwise its data."""
