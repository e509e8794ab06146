"""Work that takes long: sharing it among processes, and interrupting it."""

from tablewright.processes.cpu_limit import usable_cores
from tablewright.processes.parallel_map import parallel_map
from tablewright.processes.time_limit import TookTooLong, time_limit
