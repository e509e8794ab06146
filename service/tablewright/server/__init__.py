"""The service: `tablewright serve`, its settings, and the packages that answer calls.

`processes` starts and stops the workers. In each, `grpc` and `http` hand requests to `calls`, which knows no
transport. `observability` tells the operator how that goes. Imports run in that order.
"""

from typing import Final

SERVICE: Final = "tablewright.v1.RefereeService"
READ_LEDGER: Final = "ReadLedger"
"""What a request under `/ledger/` is called in log lines and metrics."""
