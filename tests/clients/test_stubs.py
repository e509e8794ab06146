import shutil
import subprocess
import sys

import pytest

from tests.programs import ROOT, require


def stubs(*arguments, cwd=ROOT):
    command = [sys.executable, "-m", "scripts.stubs", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("language", "program"), [("python", None), ("go", "go"), ("typescript", "npm")]
)
def test_the_stubs_match_the_contract(language, program):
    if program:
        require(program)
    done = stubs("--check", language)
    assert done.returncode == 0, done.stdout + done.stderr


def test_stale_missing_and_extra_stubs_fail_the_check_until_they_are_regenerated(tmp_path):
    for folder in ("proto", "scripts", "service/tablewright/v1", "service/tablewright/record"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    contract = tmp_path / "proto/tablewright/v1/errors.proto"
    contract.write_text(contract.read_text() + "message Novelty {}\n")
    v1 = tmp_path / "service/tablewright/v1"
    (v1 / "cards_pb2.py").rename(v1 / "chess_pb2.py")

    check = stubs("--check", "python", cwd=tmp_path)
    assert check.returncode == 1
    assert check.stdout.splitlines() == [
        "missing: service/tablewright/v1/cards_pb2.py",
        "extra: service/tablewright/v1/chess_pb2.py",
        "stale: service/tablewright/v1/errors_pb2.py",
        "stale: service/tablewright/v1/errors_pb2.pyi",
    ]
    assert (v1 / "chess_pb2.py").exists()

    assert stubs("python", cwd=tmp_path).returncode == 0
    assert stubs("--check", "python", cwd=tmp_path).returncode == 0
    assert "Novelty" in (v1 / "errors_pb2.pyi").read_text()
    assert (v1 / "__init__.py").exists()
