"""The files of a pipeline: the bootstrap folder and the workflow."""

import posixpath
import shlex
from functools import cache
from typing import Any

from wizard import ANSWERS_FILE
from wizard import deployment as d
from wizard.azure import deployer, github
from wizard.folder.layout import RECORD
from wizard.kinds import KINDS
from wizard.output import layout, quoting, rights
from wizard.output.anchors import SharedSteps
from wizard.output.dialect import Dialect
from wizard.output.jinja import Templates
from wizard.output.stage import Stage
from wizard.release import canary, revisions
from wizard.release.gate import RENEWABLE

BOOTSTRAP = "bootstrap"
VERSIONS_FILE = f"{BOOTSTRAP}/versions.tf"
_UNDELETE_DAYS = 30
BACKEND_FILE = f"{BOOTSTRAP}/backend.tf"


def bootstrap_files(
    stages: list[Stage], provider: d.Provider, version: int | None, workflow: str, keeper: Stage | None
) -> dict[str, str]:
    """The state account of `keeper` also holds the bootstrap's own state. None if the user has given it a backend."""
    subscriptions: dict[str, list[Stage]] = {}
    for stage in stages:
        subscriptions.setdefault(stage.subscription_label, []).append(stage)
    context = {
        "stages": stages,
        "provider": provider,
        "version": version,
        "workflow": workflow,
        "keeper": keeper,
        "repository": stages[0].pipeline.repository,
        "subscriptions": {label: same[0].deployment.subscription for label, same in subscriptions.items()},
        "namespaces": {
            label: sorted(set().union(*(stage.namespaces for stage in same)), key=str.lower)
            for label, same in subscriptions.items()
        },
    }

    def hcl(template: str, **more: Any) -> str:
        return layout.as_hcl(_environment().get_template(f"{template}.j2").render(context, **more))

    files = {name: hcl(name) for name in ("versions.tf", "variables.tf", "outputs.tf")}
    if keeper:
        files["backend.tf"] = hcl("backend.tf")
    files["main.tf"] = hcl(f"{provider}/main.tf")
    files |= {f"stage-{item.deployment.name}.tf": hcl(f"{provider}/stage.tf", stage=item) for item in stages}
    files["README.md"] = layout.as_text(_environment().get_template("README.md.j2").render(context))
    return {f"{BOOTSTRAP}/{name}": text for name, text in files.items()}


def workflow_file(name: str, file: str, stages: list[Stage], folder: str) -> str:
    """`folder` is the design's, from the repository's root."""
    releases = [stage.release for stage in stages]
    every = [image.build for release in releases for image in release.images]
    builds = [build for index, build in enumerate(every) if build not in every[:index]]
    shared = SharedSteps()
    context = {
        "name": name,
        "file": file,
        "stages": stages,
        "folder": folder,
        "folder_of": lambda stage: posixpath.normpath(posixpath.join(folder, stage.name)),
        "builds": builds,
        "image_of": lambda build: f"image-{builds.index(build) + 1}",
        "source": next(filter(None, (stage.pipeline.wizard_source for stage in stages)), None),
        "branches": list(dict.fromkeys(stage.pipeline.branch for stage in stages)),
        "shared": shared,
        "used": {step.name for release in releases for step in (*release.steps, *release.rollback)},
        "notes_jobs": any(item.is_job and item.image for release in releases for item in release.targets),
        "harmless": sorted({name for release in releases for name in release.gate.harmless}),
        "ANSWERS_FILE": ANSWERS_FILE,
        "RECORD": RECORD,
        "RENEWABLE": RENEWABLE,
        "revisions": revisions,
        "canary": canary,
    }
    # GitHub's own expressions are in double braces.
    template = _environment(("{=", "=}")).get_template("workflow.yml.j2")
    template.render(context)
    shared.again()
    return layout.as_text(template.render(context))


def in_yaml(text: object) -> str:
    """A scalar that YAML, and then GitHub's expressions, both read back as this very text."""
    literal = str(text).replace("${{", "${{ '${{' }}")
    escaped = (sign if sign.isprintable() and sign not in '"\\' else f"\\U{ord(sign):08x}" for sign in literal)
    return f'"{"".join(escaped)}"'


@cache
def _environment(brackets: tuple[str, str] = ("{{", "}}")) -> Templates:
    environment = Templates("pipeline", brackets)
    environment.filters |= {
        "hcl": Dialect(d.Deployment()).hcl,
        "comment": quoting.comment,
        "shell": lambda word: shlex.quote(str(word)),
        "yaml": in_yaml,
        "resolved": lambda text: layout.as_text(text).rstrip("\n"),
    }
    environment.globals |= {
        "ARM": {model.__name__: kind.arm for model, kind in KINDS.items()},
        "Code": quoting.Code,
        "ROLE_IDS": deployer.ROLE_IDS,
        "NETWORK_USER": rights.NETWORK_USER,
        "UNDELETE_DAYS": _UNDELETE_DAYS,
        "github": github,
        "joined": quoting.joined,
    }
    return environment
