"""Compiles the rules with mypyc where that works. Elsewhere the same source runs as plain Python."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

compiled = runpy.run_path("service/tablewright/compiled.py")
SOURCE_HASH = compiled["source_hash"]()
COMPILER_NEEDS = ["mypy>=2.5,<2.6", "types-protobuf>=7.37"]
# -O1, and the few passes of -O2 that help. docs/developing.md has what this saves and costs.
QUICK_GCC_FLAGS = [
    "-O1",
    "-finline-functions",
    "-finline-small-functions",
    "-foptimize-sibling-calls",
    "-freorder-blocks-algorithm=stc",
    "-falign-functions",
    "-fstrict-aliasing",
    "-Wno-all",  # Python's own flags have -Wall, which spends half a minute on so long a file.
    "-w",  # mypyc makes warnings errors, and its C may have some at this level.
]


def write_run_once_header(library) -> str:
    """The modules' top levels are a quarter of the C. They run once, so optimising them is wasted."""
    source = Path(library.sources[0])
    top_levels = set(
        re.findall(r"^char \w+__top_level__\(void\)", source.read_text("utf-8"), re.MULTILINE)
    )
    header = source.with_name("run_once.h")
    header.write_text("".join(f'{each} __attribute__((optimize("O0")));\n' for each in top_levels))
    return str(header)


class StampingBuild(build_ext):
    """The extensions call each other directly, so they are stamped as usable all together or not at all."""

    def build_extension(self, extension) -> None:
        if self.compiler.compiler_type == "unix":
            # Otherwise each call inside the library goes through a table, and none is inlined.
            flags = ["-fvisibility=hidden", "-fno-plt"]
            if extension.name.endswith("__mypyc") and self.is_gcc():
                flags += [*QUICK_GCC_FLAGS, "-include", write_run_once_header(extension)]
            extension.extra_compile_args = [*extension.extra_compile_args, *flags]
        super().build_extension(extension)

    def is_gcc(self) -> bool:
        """On macOS, `gcc` is Clang."""
        asked = subprocess.run([*self.compiler.compiler_so, "--version"], capture_output=True)
        return b"Free Software Foundation" in asked.stdout

    def run(self) -> None:
        package = compiled["PACKAGE"] if self.inplace else Path(self.build_lib, "tablewright")
        stamp = package / compiled["STAMP"]
        stamp.unlink(missing_ok=True)
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (CCompilerError, BaseError, OSError) as error:
            print(f"Not compiled, so the rules will run as plain Python: {error}", file=sys.stderr)
            self.extensions = []
        else:
            stamp.write_text(SOURCE_HASH)


def extensions() -> list:
    from mypyc.build import mypycify

    os.environ["MYPYPATH"] = "service"
    paths = [os.path.relpath(path) for path in compiled["sources"]()]
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    return mypycify([*flags, *paths], opt_level="3", debug_level="0", group_name=compiled["GROUP"])


if compiled["obstacle"]():
    setup()
elif {"egg_info", "dist_info", "sdist"} & set(sys.argv):
    # pip runs this file twice with questions before it builds, and those need no C to be written.
    setup(setup_requires=COMPILER_NEEDS)
else:
    setup(ext_modules=extensions(), cmdclass={"build_ext": StampingBuild})
