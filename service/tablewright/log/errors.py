"""Why a log cannot be used."""


class LogError(Exception):
    """The log cannot be used. The message is one line for the operator, with no password in it."""


class LogUnavailable(LogError):
    """The log is down, locked or full. A write that fails so may still have been made."""


class LogUnreadable(LogError):
    """The log is missing, foreign, cut off, damaged, or from a later release."""


def newer_schema(location: str, version: int, known: int) -> LogUnreadable:
    return LogUnreadable(
        f"The log {location} has schema version {version}, and this release knows only up to "
        f"{known}. Upgrade Tablewright."
    )


def damaged_ledger(location: str, fault: str) -> LogUnreadable:
    return LogUnreadable(f"The ledger of {location} is damaged: {fault}.")


def not_empty(location: str) -> LogError:
    return LogError(f"The log {location} already holds games. Give a new or empty one.")
