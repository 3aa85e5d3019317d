"""The registry, and the identity that pulls from it."""

from textual.content import Content

from wizard.deployment import Deployment, RoleAssignment, Vault, VaultSecret
from wizard.deployment.values import need
from wizard.insight import pull
from wizard.tui import look
from wizard.tui.hops import chain
from wizard.tui.steps.base import FormStep, asked_on
from wizard.tui.widgets.note import Drawing
from wizard.wording import listing


class RegistryStep(FormStep):
    NAME = "Registry"
    LEAD = "Where private images and secrets live, and who reads them."
    KEYS = asked_on(NAME)

    def draw(self, deployment: Deployment) -> Drawing | None:
        hops = pull.most_telling(deployment)
        readers: dict[tuple[str, str], dict[str, None]] = {}
        for when, grants in (
            ("granted before any workload starts", deployment.all(RoleAssignment)),
            ("to be requested first: see the README", deployment.roles_to_request),
        ):
            for grant in (grant for grant in grants if isinstance(grant.scope, Vault | VaultSecret)):
                what = "the whole vault" if isinstance(grant.scope, Vault) and not grant.secret else "its own secrets"
                readers.setdefault((what, when), {})[str(need(grant.principal).name)] = None
        roles = [("Role", f"To read {what}, for {listing(names)}, {when}") for (what, when), names in readers.items()]

        def drawing(width: int) -> Content:
            return look.paragraphs(
                look.headed("One pull", chain(hops, width)) if hops else None,
                look.facts("Secrets", width, *roles) if roles else None,
            )

        return drawing if hops or roles else None
