"""A generated folder, the real Terraform, and a stand-in of its own to apply it to."""

import json
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

from ruamel.yaml import YAML

from tests.stand_in import inside, namespace, server, sign_in
from tests.stand_in.arm import Arm
from tests.stand_in.documents import RESOURCE_GROUP, parent, type_name
from tests.support import cli, terraform
from tests.support.samples import DIALECTS
from tests.support.tools import missing, program
from wizard.deployment import Foreign, RoleAssignment
from wizard.inspection.root_module import RootModule
from wizard.output.renderer import IMAGES_FILE
from wizard.project.review import Review

TIME_LIMIT = 600
_AZ = Path(__file__).with_name("az.py")
_WORKSPACE = "Microsoft.OperationalInsights/workspaces"
_IDENTITY = "Microsoft.ManagedIdentity/userAssignedIdentities"
_OPTIONS = {"--workload-profile-name": "workloadProfileName"}
_ACTIONS = {"create": "add", "update": "change", "delete": "destroy"}


class Plan:
    def __init__(self, document):
        self.document = document
        """As `terraform show -json` gives it."""
        self.changes = {item["address"]: item["change"] for item in document.get("resource_changes", [])}

    @property
    def actions(self):
        """By address: add, change, replace or destroy, which are the words of our forecast."""
        found = {address: change["actions"] for address, change in self.changes.items()}
        return {
            address: "replace" if len(actions) == 2 else _ACTIONS[actions[0]]
            for address, actions in found.items()
            if actions[0] in _ACTIONS
        }


class Workspace:
    def __init__(self, scratch, arm, holder):
        self.arm, self.holder = arm, holder
        self.folder = scratch / "infra"
        self.tool = "terraform"
        self.variables = {}
        """Values by name. A secret that is not here gets a made-up one."""
        self.given = set()
        """The IDs, in lower case, of what was there before Terraform."""
        self._scratch, self._initialised = scratch, None
        server.authority().cert_pem.write_to_path(scratch / "authority.pem")
        self.programs = scratch / "programs"
        """Terraform finds these: an Azure CLI that can list a group, and a sleep that does not wait."""
        self.programs.mkdir(exist_ok=True)
        for name, text in {"az": f"#!{sys.executable} -I\n{_AZ.read_text()}", "sleep": "#!/bin/sh\n"}.items():
            (self.programs / name).write_text(text)
            (self.programs / name).chmod(0o755)

    def generate(self, answers, dialect, *flags):
        """Writes the folder, agreeing to all, and gives the JSON report. What the answers say exists is made."""
        terraform.need_provider(dialect)
        data = YAML(typ="safe").load(answers) if isinstance(answers, str) else answers
        data = {"name": "shop", "location": "swedencentral"} | data
        data = {key: value for key, value in data.items() if key != "provider_version"} | DIALECTS[dialect]
        report = json.loads(cli.generate(self.folder, data, "--yes", "--format", "json", *flags).stdout)
        terraform.need_providers_of("".join(path.read_text("utf-8") for path in self.folder.glob("**/versions.tf")))
        self.make_existing(data)
        return report

    def titles(self):
        """By address: what the forecast calls each resource."""
        return {item.address: item.title for item in RootModule(self.folder, {}).deployment.created}

    def follow(self, commands):
        """Runs the commands of a forecast."""
        for command in commands:
            name, *arguments = shlex.split(command)
            if name == "terraform":
                self.run(*arguments, "-auto-approve")
            elif name == "az":
                # Those that a forecast gives end in a name, one option and its value.
                kind = {"job": "jobs", "update": "containerApps"}[arguments[1]]
                target, option, value = arguments[-3:]
                self.holds(f"Microsoft.App/{kind}")[target]["properties"][_OPTIONS[option]] = value
            else:
                self._run(["bash", "-c", command], check=True)

    def make_existing(self, answers):
        review, there = Review(answers), set(self.arm.store)
        subscription = self.variables.get("subscription_id") or review.deployment.subscription or sign_in.SUBSCRIPTION
        for planned in review.deployment.resources:
            if planned.existing and getattr(planned, "azure", True) and not (planned.id and planned.id.reference):
                path = str(planned.id or f"/subscriptions/{subscription}/resourceGroups/{planned.name}")
                self.make("/".join(path.split("/")[:5]), {"location": review.answers.location})
                self.make(path, {"location": review.answers.location} | self.arm.type_of(path).existing(planned))
                if type_name(path) == _WORKSPACE and subscription not in path:
                    # azurerm forgets a workspace of another subscription while its own has none at all.
                    own = f"/subscriptions/{subscription}/resourceGroups/rg-other/providers/{_WORKSPACE}/other"
                    self.make(own, {"location": review.answers.location} | self.arm.type_of(own).existing(planned))
        for role in (*review.deployment.all(RoleAssignment), *review.deployment.roles_to_request):
            # A vault must hold its secrets before the apply, and a scope that is given by its ID must exist.
            held = getattr(role.scope, "id", None)
            if held and held.group and not held.reference and (role.secret or isinstance(role.scope, Foreign)):
                path = f"{held}/secrets/{role.secret}" if role.secret else str(held)
                self.make(path, {"location": review.answers.location} | self.arm.type_of(path).existing(None))
        self.given |= self.arm.store.keys() - there

    def make(self, path, body):
        """Puts a resource there, as somebody else would have, unless it is there already."""
        if path.lower() not in self.arm.store:
            if type_name(path) != RESOURCE_GROUP:
                self.make(
                    parent(path), {"location": body.get("location")} | self.arm.type_of(parent(path)).existing(None)
                )
            self.arm.put(path, body)

    def ask_an_administrator(self):
        """Where the README asks for roles, creates what they are about, and grants those whose scope it spells out."""
        readme = (self.folder / "README.md").read_text("utf-8")
        for first in re.findall(r"So first create only .*\n\n```sh\nterraform init\n(.*)", readme):
            self.follow([first])
        for name, commands in re.findall(r"az identity show .* --name (\S+) .*\n((?:(?:az role|  --).*\n)+)", readme):
            principal = self.holds(_IDENTITY)[name]["properties"]["principalId"]
            for role, scope in re.findall(r"--role '?([\w ]+?)'? \\\n  --scope (/\S+)", commands):
                path = f"{scope}/providers/Microsoft.Authorization/roleAssignments/{uuid5(NAMESPACE_URL, name + role)}"
                self.arm.put(path, {"properties": {"principalId": principal, "roleDefinitionId": role}})
                self.given.add(path.lower())

    def push_images(self):
        """Whether placeholders were running."""
        path = self.folder / IMAGES_FILE
        if waiting := path.exists() and "images_pushed = false" in path.read_text("utf-8"):
            cli.edit(path, "images_pushed = false", "images_pushed = true")
        return waiting

    def plan(self, *flags):
        self.run("plan", "-out=../saved.tfplan", *flags)
        return Plan(json.loads(self.run("show", "-json", "../saved.tfplan").stdout))

    def apply(self, *flags, check=True):
        return self.run("apply", "-auto-approve", *flags, check=check)

    def apply_planned(self):
        """Applies what `plan` last gave, which saves planning again."""
        return self.run("apply", "../saved.tfplan")

    def assert_settled(self):
        result = self.run("plan", "-detailed-exitcode", check=False)
        assert result.returncode == 0, f"The next plan is not empty:\n{result.stdout[-6000:]}\n{result.stderr[-3000:]}"

    def outputs(self):
        return {name: item["value"] for name, item in json.loads(self.run("output", "-json").stdout).items()}

    def holds(self, resource_type):
        """The resources of a type, such as Microsoft.App/jobs, by name. Secret values are included."""
        return {item["name"]: item for item in self.arm.store.values() if item["type"].lower() == resource_type.lower()}

    def run(self, command, *arguments, check=True):
        """Any Terraform command, after `init` if one is due."""
        wanted = (self.tool, re.findall(r"^ *(?:source|version) += .*", self._texts(), re.MULTILINE))
        if self._initialised != wanted:
            self._run([program(self.tool), "init", "-upgrade"], check=True)
            self._initialised = wanted
            terraform.forget_hashes(self.folder)
        return self._run([program(self.tool), command, *arguments], check)

    def shell(self, script, programs):
        """Runs it with bash, to its first failure. Beside Terraform, it finds the programs of a folder."""
        path = f"{programs}:{Path(program(self.tool)).parent}:/usr/bin:/bin"
        agreed = {f"TF_CLI_ARGS_{command}": "-auto-approve" for command in ("apply", "destroy")}
        return self._run(["bash", "-euo", "pipefail", "-c", script], check=True, PATH=path, **agreed)

    def _texts(self):
        return "".join(path.read_text("utf-8") for path in sorted(self.folder.glob("*.tf")))

    def environment(self, **more):
        """Nothing is inherited, so that no real credential is in reach. A value of None leaves a variable out."""
        authority = str(self._scratch / "authority.pem")
        found = sign_in.ENVIRONMENT | {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self._scratch),
            "HTTPS_PROXY": f"http://127.0.0.1:{namespace.PORT}",
            "REQUESTS_CA_BUNDLE": authority,
            "SSL_CERT_FILE": authority,
            "SSL_CERT_DIR": str(self._scratch / "no-others"),
            **terraform.ENVIRONMENT,
        }
        return {name: value for name, value in (found | more).items() if value is not None}

    def inside(self, function, *arguments, **variables):
        """Calls a function of ours that contacts Azure, in the folder above the generated one."""
        return inside.call(self.holder, self.environment(**variables), self._scratch, function, *arguments)

    def _run(self, command, check, **more):
        texts = self._texts()
        secrets = re.findall(r'^variable "(\w+)" {[^}]*sensitive += true', texts, re.MULTILINE)
        variables = {name: f"value-of-{name}" for name in secrets} | self.variables
        environment = self.environment(**{f"TF_VAR_{name}": value for name, value in variables.items()}) | {
            "TF_CLI_ARGS": "-no-color",
            "TF_CLI_ARGS_init": f"-plugin-dir={terraform.plugin_dir()}",
            "TF_INPUT": "0",
            "PATH": f"{self.programs}:/usr/bin:/bin",
            **more,
        }
        override = self.folder / "stand_in_override.tf"
        override.write_text("\n".join(overrides(texts)))
        # `timeout` ends the providers too.
        limited = [*namespace.entering(self.holder), "timeout", "--signal=KILL", str(TIME_LIMIT), *command]
        result = subprocess.run(limited, cwd=self.folder, env=environment, capture_output=True, encoding="utf-8")
        override.unlink()
        assert not check or result.returncode == 0, f"{command[1]}:\n{result.stdout[-2500:]}\n{result.stderr[-4000:]}"
        return result


def overrides(texts):
    yield 'terraform {\n  backend "local" {}\n}\n'
    for label in re.findall(r'^resource "time_sleep" "(\w+)"', texts, re.MULTILINE):
        yield f'resource "time_sleep" "{label}" {{\n  create_duration = "1s"\n}}\n'


@contextmanager
def workspace(scratch):
    scratch.mkdir(exist_ok=True)
    arm = Arm()
    try:
        with namespace.loopback_only() as (listener, holder), server.serving(arm, listener):
            yield Workspace(scratch, arm, holder)
    except namespace.Unavailable as reason:
        missing(f"a network namespace ({reason})")
