"""Any plug-in's game in a terminal."""
