"""Questions about the roles that a workload holds, beyond those that its services bring."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from wizard.answers import addresses
from wizard.answers import types as t
from wizard.answers.base import Section, ask, problem
from wizard.azure import ids, role_names
from wizard.wording import closest, shown


def _role(text: str) -> str:
    """A built-in role's name, or else an ID."""
    plain = " ".join(text.lower().split())
    if name := role_names.BY_LOWERCASE.get(plain):
        return name
    if re.fullmatch(ids.GUID, last := plain.rpartition("/")[2]):
        return role_names.NAMES.get(last, last)
    meant = closest(text, role_names.IDS, cutoff=0.85)
    guess = f"Did you mean {meant}? " if meant else ""
    remedy = f"{guess}For any other role, give the ID that az role definition list --name NAME --query [].name prints."
    raise problem(f"{shown(text)} is not a role that is known here by name.", remedy, meant)


def _scope(value: Any) -> str:
    if (address := addresses.given_as_reference(value)) is not None:
        return addresses.as_reference(address)
    text = value.strip() if isinstance(value, str) else ""
    if parsed := ids.parse_any(text):
        return str(parsed)
    if re.fullmatch(r"(?a)[\w-]+", text):
        return text.lower()
    remedy = "Give a resource's ID, {ref: ADDRESS} for one in your own Terraform, or the name of a part of the design."
    meant = {"ref": text} if re.fullmatch(r"(?a)(\w+\.){2,3}id", text) else None
    raise problem("This is not something that a role can be held on.", remedy, meant)


class Role(Section):
    role: Annotated[t.Text, AfterValidator(_role)] = ask(
        "Role",
        "The name of a built-in role, or the ID of any role. One with Data in its name opens a service's contents.",
        suggested="Reader",
    )
    scope: Annotated[t.IdOrReference, BeforeValidator(_scope)] = ask(
        "On",
        "A resource's ID, or {ref: ADDRESS} for one in your own Terraform. Or a part of this design: the name of a "
        "service or a workload, resource_group, registry or key_vault.",
        suggested="resource_group",
    )
