"""Build the unchanged Dockerfile with no Docker engine and no image registry. docs/deploying.md says more.

    sudo .venv/bin/python -m tests.deploy.build_image

It takes root and Debian's buildah, runc and debootstrap. All that it makes is in one temporary folder.
"""

import json
import os
import shutil
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.deploy.dockerfile import image_environment, last_stage, stages
from tests.programs import ROOT

SUITE = "bookworm"
"""The release of Debian whose own Python is the Dockerfile's."""
TO_RUN = "python3,ca-certificates"
TO_BUILD = f"{TO_RUN},python3-pip,python3-venv,python3-dev,gcc,libc6-dev"
TRUSTED = "etc/ssl/certs/ca-certificates.crt"


class Buildah:
    def __init__(self, folder):
        self._folder = folder
        self._command = ["buildah", "--root", folder / "images", "--runroot", folder / "run"]
        self._command += ["--storage-driver", "vfs"]

    def __call__(self, *arguments, stdout=subprocess.PIPE):
        done = subprocess.run([*self._command, *arguments], check=True, stdout=stdout, text=True)
        return (done.stdout or "").strip()

    def stand_in(self, name, packages):
        """A base image of this name. Its pip trusts the authorities that this machine does."""
        print(f"Making a stand-in for {name}.", flush=True)
        container = self("from", "scratch")
        root, cache = Path(self("mount", container)), self._folder / "packages"
        cache.mkdir(exist_ok=True)
        options = ["--variant=minbase", f"--include={packages}", f"--cache-dir={cache}"]
        subprocess.run(
            ["debootstrap", *options, SUITE, root], check=True, stdout=subprocess.DEVNULL
        )
        shutil.copy(ssl.get_default_verify_paths().cafile, root / TRUSTED)
        self("config", "--env", f"PATH={os.defpath}", container)
        self("commit", "--quiet", "--rm", container, name)


def check(what, found, wanted):
    if found != wanted:
        sys.exit(f"The image's {what} is {found!r}, and should be {wanted!r}.")


def main(buildah):
    bases = [stage[0][1].split()[0] for stage in stages()]
    for name, packages in zip(bases, [TO_BUILD, TO_RUN], strict=True):
        buildah.stand_in(name, packages)
    options = ["--pull-never", "--format=docker", "--network=host", "--runtime=runc"]
    buildah("build", *options, "--tag=tablewright", ROOT, stdout=None)

    config = json.loads(buildah("inspect", "--type=image", "tablewright"))["Docker"]["config"]
    check("user", config["User"], last_stage("USER"))
    check("command", config["Entrypoint"] + config["Cmd"], ["tablewright", "serve"])
    check("health check", config["Healthcheck"]["Test"], ["CMD", "tablewright", "health"])
    variables = dict(each.split("=", 1) for each in config["Env"])
    for name, value in image_environment().items():
        check(name, variables.get(name), value.replace("$PATH", os.defpath))
    root = Path(buildah("mount", buildah("from", "--pull-never", "tablewright")))
    data = (root / "data").stat()
    check("/data", (data.st_uid, data.st_gid, data.st_mode & 0o777), (10001, 10001, 0o700))
    compiled = list(root.glob("opt/tablewright/lib/*/site-packages/tablewright/*__mypyc.*.so"))
    check("count of compiled libraries", len(compiled), 1)
    check("source or compiler", [*root.glob("src"), *root.glob("usr/bin/gcc")], [])
    print("The Dockerfile builds. The image was inspected, and not run.")


if __name__ == "__main__":
    if os.geteuid() != 0 or not all(map(shutil.which, ["buildah", "runc", "debootstrap"])):
        sys.exit("Run this as root, after: apt-get install buildah runc debootstrap")
    with tempfile.TemporaryDirectory() as scratch:
        main(Buildah(Path(scratch)))
