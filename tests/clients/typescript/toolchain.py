"""Building the TypeScript client as its users get it: packed, and installed in a new project."""

import json
import re
import shutil
import sys

from tests.browsers import require_chromium
from tests.clients.building import ROOT, build_once, run, source_files
from tests.programs import require

SOURCE = ROOT / "clients/typescript"
_INSTALL = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"]


def built():
    """A folder with `package/`, a copy with its tools, the tarball, and `project/`, which uses it.

    For a page it has two bundles, `driver.js` and `libraries.js`.
    """
    require("node")
    npm = require("npm")

    def build(folder):
        package = folder / "package"
        for path in source_files(SOURCE):
            copy = package / path.relative_to(SOURCE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
        run(npm, "ci", *_INSTALL, cwd=package)
        run(npm, "pack", "--pack-destination", folder, cwd=package)
        pages = {"driver": package / "conformance/page.ts", "libraries": package / "test/page.ts"}
        scripts = {*package.glob("conformance/*.ts"), *package.glob("test/*.ts")}
        scripts -= set(pages.values())
        new_project(folder / "project", folder, scripts, "--noCheck")  # The lint checks them.
        for name, page in pages.items():
            bundle(folder, shutil.copy(page, folder / "project"), folder / f"{name}.js")

    return build_once("typescript", [SOURCE], build)


def new_project(project, build, scripts, *more_options):
    """Install the tarball, and compile the scripts against the types that it ships."""
    [tarball] = build.glob("*.tgz")
    project.mkdir()
    (project / "package.json").write_text(json.dumps({"type": "module"}))
    run(require("npm"), "install", *_INSTALL, tarball, cwd=project)
    compile_for_node(project, build, scripts, *more_options)


def compile_for_node(project, build, scripts, *more_options):
    names = [shutil.copy(script, project) for script in scripts]
    tools = build / "package/node_modules"
    options = ["--strict", "--module", "nodenext", "--target", "es2023"]
    options += ["--typeRoots", tools / "@types", "--types", "node"]
    run(tools / ".bin/tsc", *options, *more_options, *names, cwd=project)


def bundle(build, script, output, *options):
    """As a site would. It fails if the script needs a module of Node.js."""
    esbuild = build / "package/node_modules/.bin/esbuild"
    run(
        esbuild,
        script,
        "--bundle",
        "--minify",
        "--platform=browser",
        f"--outfile={output}",
        *options,
    )


def readme_programs():
    """Two for Node.js, and one for a page."""
    return re.findall(r"```ts\n(.*?)```", (SOURCE / "README.md").read_text(), re.DOTALL)


def chromium_driver_command():
    require_chromium()
    driver = [sys.executable, "-P", "-m", "tests.clients.typescript.chromium"]
    return ["env", f"PYTHONPATH={ROOT}", *driver, built() / "driver.js"]


def driver_command():
    return [require("node"), built() / "project/driver.js"]
