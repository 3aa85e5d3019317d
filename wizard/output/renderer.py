"""Which files a deployment has, and the text of each."""

import shlex
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import jinja2

from wizard import deployment as d
from wizard.azure import addresses, express, front_ends, management, role_names, roles
from wizard.deployment import sizing
from wizard.kinds import id_local, kind_of, rank
from wizard.kinds.network import ZONE_GROUP
from wizard.kinds.record import GUID, Beside
from wizard.output import (
    arm_ids,
    backing,
    builds,
    layout,
    mocks,
    published,
    quoting,
    readme,
    switch,
    views,
    waits,
)
from wizard.output.assertions import assertions
from wizard.output.dialect import Dialect, dialect_of
from wizard.output.jinja import Templates
from wizard.output.preconditions import preconditions
from wizard.wording import listing

SWITCH_FILE = "switch.tf"
TEST_FILE = "tests/main.tftest.hcl"
IMAGES_FILE = "images.auto.tfvars"


class _File(NamedTuple):
    template: str
    workload: d.Workload | None = None


def file_of(resource: d.Resource) -> str:
    if resource.existing:
        return "existing.tf"
    if isinstance(resource, d.PublicIp) and resource.label == front_ends.GATEWAY_LABEL:
        return "gateway.tf"
    file = kind_of(resource).file
    if isinstance(file, Beside):
        other = getattr(resource, file.setting)
        return file_of(other) if isinstance(other, d.Resource) else "main.tf"
    assert file, f"a {resource.NOUN} is only read"
    return file.format(resource.label.strip("_").replace("_", "-"))


class Renderer:
    """Renders each file when it is first asked for, since a preview needs only one."""

    def __init__(
        self,
        deployment: d.Deployment,
        *,
        switch_from: d.Deployment | None = None,
        picture: Callable[[], str] = str,
        unmanaged: Sequence[str] = (),
    ) -> None:
        """`picture` gives the Mermaid text for the README. `unmanaged` are addresses that Terraform is to forget."""
        self.deployment = deployment
        self._switch_from = switch_from
        self._picture = picture
        self._unmanaged = unmanaged
        self._texts: dict[str, str] = {}

    @property
    def names(self) -> list[str]:
        return list(self._files)

    def text(self, name: str) -> str:
        if name not in self._texts:
            template, workload = self._files[name]
            # What only azapi can write has one template for both providers.
            found = _environment().select_template([template, f"common/{template.partition('/')[2]}"])
            rendered = found.render(self._context, workload=workload)
            is_hcl = name.endswith((".tf", ".hcl", ".tfvars"))
            self._texts[name] = layout.as_hcl(rendered) if is_hcl else layout.as_text(rendered)
        return self._texts[name]

    def texts(self) -> dict[str, str]:
        return {name: self.text(name) for name in self._files}

    @cached_property
    def _files(self) -> dict[str, _File]:
        deployment, own = self.deployment, f"{self.deployment.provider}/{{}}.j2".format
        used = {file_of(item) for item in [*deployment.created, *views.looked_up(deployment)]}
        files = {name: _File(f"common/{name}.j2") for name in ("versions.tf", "variables.tf", "subscription.tf")}
        files["main.tf"] = _File(own("main.tf"))
        listed = (kind_of(item).file for item in sorted(deployment.created, key=rank))
        files |= {name: _File(own(name)) for name in ("existing.tf", *listed) if isinstance(name, str) and name in used}
        for workload in sorted(deployment.all(d.Workload), key=file_of):
            files[file_of(workload)] = _File(own(str(kind_of(workload).file).replace("-{}", "")), workload)
        has_placeholders = deployment.has_placeholders
        common = {
            "outputs.tf": True,
            SWITCH_FILE: self._switch_from,
            "unmanaged.tf": self._unmanaged,
            IMAGES_FILE: has_placeholders,
            "placeholders.tf": has_placeholders,
            published.SWITCH_FILE: published.has_dns_switch(deployment),
            TEST_FILE: True,
            "README.md": True,
            ".gitignore": True,
        }
        for name, wanted in common.items():
            if wanted:
                files[name] = _File(f"common/{name.rpartition('/')[2].lstrip('.')}.j2")
        return files

    @cached_property
    def _context(self) -> dict[str, Any]:
        deployment, tf = self.deployment, dialect_of(self.deployment)

        def new(kind: str) -> list[d.Resource]:
            found = [resource for resource in deployment.named(kind) if not resource.existing]
            return sorted(found, key=lambda resource: resource.label)

        return {
            "deployment": deployment,
            "tf": tf,
            "new": new,
            "first": lambda kind: next(iter(deployment.named(kind)), None),
            "switch": switch.plan_switch(self._switch_from, tf) if self._switch_from else None,
            "picture": self._picture,
            "unmanaged": self._unmanaged,
            "location": next((item.location for item in deployment.created if item.location), None),
        }


def render(deployment: d.Deployment) -> dict[str, str]:
    return Renderer(deployment).texts()


def _release_of(deployment: d.Deployment) -> Any:
    # Only a pipeline's README asks, and the gate loads every service.
    from wizard.output.releases import release_of

    return release_of(deployment)


def _through_dialect(method: str) -> Any:
    @jinja2.pass_context
    def apply(context: jinja2.runtime.Context, *arguments: Any) -> Any:
        tf: Dialect = context["tf"]
        return getattr(tf, method)(*arguments)

    return apply


@cache
def _environment() -> jinja2.Environment:
    environment = Templates("")
    environment.filters |= {name: _through_dialect(name) for name in ("hcl", "if_set", "setting", "attribute")}
    environment.filters |= {"comment": quoting.comment, "key": quoting.key, "shell": shlex.quote}
    environment.tests["a"] = lambda value, kind: any(model.__name__ == kind for model in type(value).__mro__)
    environment.globals |= {
        "addresses": addresses,
        "assertions": assertions,
        "backing": backing,
        "capacity": sizing.capacity,
        "express": express,
        "listing": listing,
        "id_local": id_local,
        "id_parts": arm_ids.id_parts,
        "joined": quoting.joined,
        "GUID": GUID,
        "ZONE_GROUP": ZONE_GROUP,
        "management": management,
        "mocks": mocks,
        "preconditions": preconditions,
        "builds": builds,
        "readme": readme,
        "release_of": _release_of,
        "published": published,
        "roles": roles,
        "role_names": role_names,
        "views": views,
        "waits": waits,
        "ZONE_GROUP_NAME": switch.ZONE_GROUP_NAME,
    }
    return environment
