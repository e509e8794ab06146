"""Building the Java client, in a copy, so that a developer's own target/ is left alone."""

import os
import shutil

from tests.clients.building import ROOT, build_once, run, source_files
from tests.programs import require

_SOURCES = ["clients/java/pom.xml", "clients/java/src", "clients/java/example", "proto"]

# These processes end before the optimizing compiler would repay its work.
_SHORT_LIVED = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


def maven(*arguments, cwd, **variables):
    options = " ".join([*_SHORT_LIVED, os.environ.get("MAVEN_OPTS", "")])
    environment = os.environ | variables | {"MAVEN_OPTS": options}
    command = [require("mvn"), "--batch-mode", "--no-transfer-progress", *arguments]
    return run(*command, cwd=cwd, env=environment)


def copy_project(folder):
    """As it is in a fresh clone. Returns the folder of its pom.xml."""
    for source in source_files(*_SOURCES):
        copy = folder / source.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, copy)
    return folder / "clients/java"


def built_project():
    """The project with its jar made. javac has run with every warning an error."""
    require("mvn")

    def build(folder):
        goals = ["package", "dependency:build-classpath"]
        options = ["-Plint", "-DskipTests", "-Dmdep.outputFile=target/classpath"]
        maven(*goals, *options, cwd=copy_project(folder))

    return build_once("java", _SOURCES, build) / "clients/java"


def java_command(main):
    java, target = require("java"), built_project() / "target"
    [jar] = target.glob("*.jar")
    parts = [jar, target / "test-classes", (target / "classpath").read_text()]
    classpath = os.pathsep.join(map(str, parts))
    return [java, *_SHORT_LIVED, "-cp", classpath, main]


def driver_command():
    return java_command("dev.tablewright.conformance.Driver")
