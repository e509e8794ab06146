"""One module for each command, which `tablewright.cli` loads by name when it is called.

`options` has their shared options, and turns any failure into one line and exit code 2.
"""
