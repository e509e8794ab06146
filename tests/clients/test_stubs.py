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


def copy_sources(to):
    generated = [f"service/tablewright/{package}" for package in ("v1", "record", "wire")]
    for folder in ("proto", "scripts", *generated):
        shutil.copytree(ROOT / folder, to / folder)


def test_stale_missing_and_extra_stubs_fail_the_check_until_they_are_regenerated(tmp_path):
    copy_sources(tmp_path)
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


def add_to_cards(root, field):
    contract = root / "proto/tablewright/v1/cards.proto"
    contract.write_text(contract.read_text().replace("message Cards {", f"message Cards {{{field}"))


def test_a_new_field_reaches_the_codec_in_the_same_run_as_the_stubs(tmp_path):
    copy_sources(tmp_path)
    add_to_cards(tmp_path, "int32 novelty = 9;")

    check = stubs("--check", "python", cwd=tmp_path)
    assert check.returncode == 1
    assert check.stdout.splitlines()[-2:] == [
        "stale: service/tablewright/wire/readers.py",
        "stale: service/tablewright/wire/writers.py",
    ]

    assert stubs("python", cwd=tmp_path).returncode == 0
    for name in ("readers.py", "writers.py"):
        assert "novelty" in (tmp_path / "service/tablewright/wire" / name).read_text()


def test_a_field_that_the_codec_has_no_form_for_is_named(tmp_path):
    copy_sources(tmp_path)
    add_to_cards(tmp_path, "float novelty = 9;")
    done = stubs("python", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: ")
    assert "tablewright.v1.Cards.novelty" in done.stderr
