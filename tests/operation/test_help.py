import pytest

from tablewright.operation.keys_command import keys

COMMANDS = [
    "abort",
    "archive",
    "backup",
    "restore",
    "move-log",
    "keys",
    *[f"keys {name}" for name in keys.commands],
]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example_of_its_command(sqlite_club, command):
    _, _, example = sqlite_club.run(*command.split(), "--help").partition("Example")
    assert f"tablewright {command}" in example
