"""The commands that audit, replay, export and play games.

`commands` parses a command line, and hands the work to the package for that job. Recorded games come
from `sources`, and live ones through `remote`. `renderers` tells and draws both. All that these need
of the service comes through `tablewright.facade`.
"""
