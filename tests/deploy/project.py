"""Somebody's project, and the real command run in it: with real Terraform, a stub builder and the stand-in."""

import json
import subprocess
import sys
from pathlib import Path

from tests.stand_in import namespace
from tests.stand_in.services.registry import Contents
from tests.stand_in.services.revisions import LOG_TOKEN, Running
from tests.stand_in.sign_in import SECRET
from tests.stand_in.workspace import TIME_LIMIT, overrides
from tests.support import terraform
from tests.support.tools import program

WEB = """
registry: {kind: new}
apps: [{name: web, image: 'shop/web:1', registry: true, build: {context: .}, ingress: {reach: internet, port: 8000}%s}]
"""
MIGRATION = "jobs: [{name: migrate, like: web, command: [migrate]}]\n"
PUBLIC = "apps: [{name: web, image: 'nginx:1.27', ingress: {reach: internet, port: 80}%s}]\n"

# Checking the providers' hashes would take most of each command.
_TOOL = """#!/bin/sh
[ "$1" = init ] || exec {program} "$@"
[ -z "$(cat versions.tf | cmp - .terraform/versions 2>&1)" ] && exit
{program} "$@" && cp versions.tf .terraform/versions && exec sed -i '/hashes = \\[/,/\\]/d' .terraform.lock.hcl
"""


class Project:
    def __init__(self, azure):
        self.azure, self.arm, self.root = azure, azure.arm, azure.folder.parent
        self.running, self.registry = self.arm.plane(Running.SUFFIX), self.arm.plane(Contents.SUFFIX)
        self.bin = self.root / "bin"
        for folder in (self.bin, self.root / "tmp"):
            folder.mkdir()
        (self.bin / "sh").symlink_to("/bin/sh")
        self.install("terraform")
        self.install("docker")
        self.code("one")

    def install(self, name):
        if name in ("terraform", "tofu"):
            text = _TOOL.format(program=program(name))
            text = text.replace("[ ", "PATH=/usr/bin:/bin\n[ ", 1)
        else:
            text = f"#!{sys.executable} -IS\n{Path(__file__).with_name('docker.py').read_text()}"
        (self.bin / name).write_text(text)
        (self.bin / name).chmod(0o755)

    def code(self, build, fault="none"):
        (self.root / "Dockerfile").write_text(
            f"FROM python:3.12\nLABEL build={build}\nLABEL fault={fault}\nEXPOSE 8000\n"
        )

    def generate(self, answers, dialect="azurerm4"):
        self.azure.generate(answers, dialect, "--force")

    def environment(self, **variables):
        own = {"PATH": str(self.bin), "TMPDIR": str(self.root / "tmp"), "PYTHONUNBUFFERED": "1"}
        return self.azure.environment(**own | {"ACA_WIZARD_PLUGIN_DIR": str(terraform.plugin_dir())} | variables)

    def command(self, *arguments):
        """It ends up as the process that is started, so that signals reach it."""
        limited = f"import signal; signal.alarm({TIME_LIMIT}); from wizard.__main__ import run; run()"
        enter, *where = namespace.entering(self.azure.holder)
        self._override()
        return [program(enter), *where, sys.executable, "-c", limited, *arguments]

    def _override(self):
        """Short waits, and a local state."""
        for folder in {path.parent for path in self.azure.folder.glob("**/versions.tf")}:
            own = (path for path in folder.glob("*.tf") if "override" not in path.name)
            texts = "".join(path.read_text("utf-8") for path in own)
            (folder / "tests_override.tf").write_text("\n".join(overrides(texts)))

    def start(self, *arguments, **variables):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(
            self.command(*arguments), cwd=self.root, env=self.environment(**variables), text=True, **pipes
        )

    def run(self, *arguments, status=0, typed="", **variables):
        with self.start(*arguments, **variables) as process:
            output, _ = process.communicate(typed)
        assert process.returncode == status and "Traceback" not in output, output
        self.assert_nothing_secret(output)
        return output

    def report(self, *arguments, **options):
        output = self.run(*arguments, "--format", "json", **options)
        return json.loads(output[output.rindex("\n{\n") :])

    def assert_nothing_secret(self, output=""):
        """In the output, or in any file but the state."""
        secrets = [SECRET, Contents.PASSWORD, LOG_TOKEN, *self.arm.tokens.issued]
        assert not [secret for secret in secrets if secret in output]
        assert not list((self.root / "tmp").glob("aca-wizard*"))
        kept = {path.name for path in self.azure.folder.glob(".terraform/aca-wizard/**/*")}
        assert kept <= {"lock", "unfinished.json"}

    @property
    def web(self):
        return self.azure.holds("Microsoft.App/containerApps")["web"]

    def serves(self):
        """The build that has all the traffic, and on which a recreated app would start."""
        assert set(self.running.weights(self.web).values()) <= {0, 100}
        [moving] = [item for name, item in self.registry.manifests.items() if name.endswith(":1")]
        build = self.running.serving(self.web).labels["build"]
        assert moving["annotations"]["build"] == build
        return build
