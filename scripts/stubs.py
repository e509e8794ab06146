"""Regenerates the stubs from proto/, and the fast codec with Python's.

Maven generates Java's at every build, so they are not here.
Each generator is pinned where its language keeps versions: pyproject.toml, clients/go/tools/go.mod
and clients/typescript/package-lock.json.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

import click
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.descriptor_pool import DescriptorPool

from scripts import wire

ROOT = Path(__file__).resolve().parent.parent
_GO_MODULE = "github.com/tablewright/tablewright/clients/go"

Stubs = Mapping[Path, bytes]


def _run(*command: str | Path, cwd: Path) -> str:
    done = subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    if done.returncode:
        words = " ".join(map(str, command))
        raise click.ClickException(f"`{words}` failed:\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


def _protoc(*options: str, folder: str = "proto", files: str = "*.proto") -> None:
    """Every language uses the protoc in grpcio-tools, so there is one to pin."""
    protos = sorted(path.relative_to(ROOT) for path in (ROOT / folder).rglob(files))
    _run(sys.executable, "-m", "grpc_tools.protoc", f"-I{folder}", *options, *protos, cwd=ROOT)


def _generate_python(out: Path) -> None:
    scripts = Path(sysconfig.get_path("scripts"))
    plugin = f"--plugin={scripts / 'protoc-gen-mypy'}"
    messages = plugin, f"--python_out={out}", f"--mypy_out=quiet:{out}"
    _protoc(*messages)
    _protoc(
        f"--plugin={scripts / 'protoc-gen-mypy_grpc'}",
        f"--grpc_python_out={out}",
        f"--mypy_grpc_out=quiet:{out}",
        files="referee.proto",
    )
    _protoc(*messages, folder="service")
    _generate_codec(out / "tablewright/wire")


def _generate_codec(out: Path) -> None:
    """From protoc's descriptors, since the stubs that an import would find may be stale."""
    pool = DescriptorPool()
    with NamedTemporaryFile() as described:
        _protoc("--include_imports", f"--descriptor_set_out={described.name}")
        for file in FileDescriptorSet.FromString(described.read()).file:
            pool.Add(file)
    try:
        modules = wire.modules(pool)
    except (KeyError, NotImplementedError) as error:
        raise click.ClickException(f"scripts/wire.py does not fit proto/: {error}") from None
    for name, source in modules.items():
        _store(out / name, source.encode())


def _generate_go(out: Path) -> None:
    for name in ("go", "go-grpc"):
        plugin = _run("go", "tool", "-n", f"protoc-gen-{name}", cwd=ROOT / "clients/go/tools")
        _protoc(f"--plugin=protoc-gen-{name}={plugin}", f"--{name}_out=module={_GO_MODULE}:{out}")


def _generate_typescript(out: Path) -> None:
    # A folder of its own, so that it does not disturb a node_modules that is in use.
    with TemporaryDirectory() as tools:
        for name in ("package.json", "package-lock.json"):
            shutil.copy(ROOT / "clients/typescript" / name, tools)
        _run("npm", "ci", "--ignore-scripts", "--prefer-offline", "--no-audit", cwd=Path(tools))
        _protoc(
            f"--plugin={tools}/node_modules/.bin/protoc-gen-es",
            f"--es_out=target=ts,import_extension=js:{out}",
        )


@dataclass(frozen=True)
class Language:
    program: str
    """What must be installed to generate its stubs."""
    generate: Callable[[Path], None]
    folder: str
    patterns: list[str]
    """The files in the folder that are generated."""

    def fresh_stubs(self) -> Stubs:
        with TemporaryDirectory() as out:
            self.generate(Path(out))
            return _read(Path(out), ["**/*"])

    def stored_stubs(self) -> Stubs:
        return _read(ROOT / self.folder, self.patterns)


LANGUAGES = {
    "python": Language(
        sys.executable,
        _generate_python,
        "service",
        ["tablewright/*/*_pb2*", "tablewright/wire/readers.py", "tablewright/wire/writers.py"],
    ),
    "go": Language("go", _generate_go, "clients/go", ["tablewrightv1/*.pb.go"]),
    "typescript": Language(
        "npm", _generate_typescript, "clients/typescript/src/generated", ["**/*"]
    ),
}


def _read(folder: Path, patterns: list[str]) -> Stubs:
    files = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def _differences(stored: Stubs, fresh: Stubs) -> dict[Path, str]:
    return {
        path: "missing" if path not in stored else "extra" if path not in fresh else "stale"
        for path in sorted({*stored, *fresh})
        if stored.get(path) != fresh.get(path)
    }


def _store(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink()
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


@click.command(epilog="\b\nExamples:\n  ./run stubs\n  ./run stubs --check go")
@click.option("--check", is_flag=True, help="Change nothing, and fail if anything would change.")
@click.argument("names", nargs=-1, type=click.Choice(list(LANGUAGES)))
def main(check: bool, names: tuple[str, ...]) -> None:
    """Regenerate the stubs of the named languages, or of all, from proto/."""
    is_current, skipped = True, []
    for name in names or LANGUAGES:
        language = LANGUAGES[name]
        if not shutil.which(language.program):
            skipped.append(f"{name} ({language.program} is not installed)")
            continue
        fresh = language.fresh_stubs()
        for path, fault in _differences(language.stored_stubs(), fresh).items():
            shown = Path(language.folder, path)
            if check:
                is_current = False
                click.echo(f"{fault}: {shown}")
            else:
                _store(ROOT / shown, fresh.get(path))
                click.echo(f"{'removed' if fault == 'extra' else 'wrote'} {shown}")
    if skipped:
        raise click.ClickException(f"Skipped {' and '.join(skipped)}.")
    if not is_current:
        raise click.ClickException("The stubs do not match proto/. Run ./run stubs.")


if __name__ == "__main__":
    main(prog_name=f"{os.environ.get('TABLEWRIGHT_COMMAND', './run')} stubs")
