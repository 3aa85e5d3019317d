"""Gives each workload what it uses: the variables, the secrets, the roles and the way there."""

import re
from collections.abc import Mapping

from wizard.answers import containers as asked
from wizard.answers import workloads
from wizard.answers.mentions import Key, Sentence
from wizard.answers.references import PartReference, source_of
from wizard.deployment import (
    Container,
    ContainerGroup,
    DatabaseServer,
    Deployment,
    EnvVar,
    Hosted,
    Identity,
    Secret,
    Workload,
)
from wizard.deployment.findings import SetAnswer, respelling
from wizard.deployment.values import UNKNOWN, Attribute, Maybe, Origin, answer, need, seen
from wizard.plan import containers, hosted, secrets, vault
from wizard.plan.addresses import app_offer
from wizard.plan.connections import connect, identity_for
from wizard.plan.consistency import report
from wizard.plan.network import vnet as network
from wizard.plan.offers import Offer, filled, holds_secret
from wizard.plan.planner import Planner
from wizard.plan.roles import grant_roles
from wizard.wording import closest, did_you_mean, listing

CLIENT_ID = "AZURE_CLIENT_ID"


def supply_workloads(planner: Planner) -> None:
    so_far = Deployment(resources=list(planner.resources))
    for (path, spec), workload in zip(planner.answers.placed(), planner.all(Workload), strict=True):
        _Supply(planner, so_far, workload, spec, answer(*path)).run()
    used = {link.service for workload in planner.all(Workload) for link in workload.connections}
    # In the middle of a restore, the workloads use one of the two servers.
    used |= {item for copy in planner.all(DatabaseServer) if copy.source for item in (copy, need(copy.source))}
    for index, service in enumerate(planner.answers.services):
        if planner.offers[service.name].resource not in used and planner.answers.workloads:
            remedy = f"Add {service.name} to what a workload uses."
            # The first workload, and so all that are like it.
            path, first = planner.answers.placed()[0]
            fix = SetAnswer(answer(*path, "uses"), [*first.uses, service.name], f"Let {first.name} use it")
            message = f"No workload uses {service.name}."
            report(planner, "service-unused", answer("services", index), message, remedy, fix=fix)


class _Supply:
    def __init__(
        self, planner: Planner, so_far: Deployment, workload: Workload, spec: workloads.Workload, at: Origin
    ) -> None:
        self.planner, self.so_far, self.workload, self.spec, self.at = planner, so_far, workload, spec, at
        self.roles: dict[str, dict[str, str]] = {}
        """By the name of each service that it is connected to."""
        self.entries: dict[Secret, str] = {}
        """What each secret is called in a new vault."""

    def run(self) -> None:
        spec, workload = self.spec, self.workload
        by_secret = self._declared_secrets()
        companions = [*getattr(spec, "sidecars", ()), *getattr(spec, "init_containers", ())]
        for runnable, container in zip([spec, *companions], workload.all_containers(), strict=True):
            offers = by_secret + self._used(container) if runnable is spec else []
            offers += self._parts(runnable, container)
            if any(offer.roles for offer in offers) or (runnable is spec and spec.roles):
                self._sign_in(container)
        if isinstance(workload, Hosted):
            self._scalers(workload)
            vault.keep_secrets(self.planner, workload, self.entries)
        for name, roles in self.roles.items():
            offer = self.planner.offers[name]
            labelled = {f"{offer.resource.label}_{label}": role for label, role in roles.items()}
            connect(self.planner, workload, offer.resource, "uses", self._identity() if roles else None, labelled)
        if spec.roles:
            grant_roles(self.planner, workload, spec, self._identity())

    def _identity(self) -> Identity:
        return identity_for(self.planner, self.workload)

    def _service(self, name: str, at: Origin, roles: Mapping[str, str] | None = None) -> Offer | None:
        """Notes the connection, with the service's usual roles unless others are given."""
        if not (offer := self.planner.offers.get(name)):
            remedy = f"{did_you_mean(name, self.planner.offers)}Add it to the services, or name one of them."
            fix = respelling(at, name, self.planner.offers)
            report(self.planner, "service-unknown", at, f"No service is named {name}.", remedy, fix=fix)
            return None
        self.roles.setdefault(name, {}).update(offer.roles if roles is None else roles)
        if (
            isinstance(self.workload, ContainerGroup)
            and not self.workload.subnet
            and network.is_private(offer.resource)
        ):
            message = f"{name} is private, and the container group {self.spec.name} is outside the VNet."
            fix = SetAnswer(self.at.child("address"), "private")
            report(self.planner, "service-unreachable", at, message, "Give the group a private address.", fix=fix)
        return offer

    def _declared_secrets(self) -> list[Offer]:
        offers = []
        planned = seen(self.workload.secrets) if isinstance(self.workload, Hosted) else []
        for index, spec in enumerate(self.spec.secrets):
            at = self.planner.source(self.at.child("secrets", index))
            if source := source_of(spec):
                name, _, part = source.partition(".")
                if offer := self._service(name, at.child("from")):
                    self._part(offer, name, part, at.child("from"))
                    offers.append(offer)
            if planned:
                self.entries[planned[index]] = spec.vault_secret or secrets.full_name(self.planner, spec, at)
        return offers

    def _used(self, container: Container) -> list[Offer]:
        """Sets the customary variables. A second service of a kind has its name before them."""
        offers, customary = [], dict[str, EnvVar]()
        for name in self._used_in_order():
            at = self.planner.source(self.at.child("uses", self.spec.uses.index(name)))
            if not (offer := self._service(name, at)):
                continue
            offers.append(offer)
            prefix = f"{name.upper().replace('-', '_')}_" if customary.keys() & offer.variables.keys() else ""
            if not prefix:
                self.planner.kept.add(self._plain_variables(name))
            for usual, part in offer.variables.items():
                variable = customary[prefix + usual] = containers.variable(prefix + usual, at)
                if variable.name not in self.spec.env:
                    self._set(variable, offer.parts[part], f"{self._first_name(name)}-{part}")
        container.env = [*(item for name, item in customary.items() if name not in self.spec.env), *seen(container.env)]
        return offers

    def _used_in_order(self) -> list[str]:
        """As listed, except that a service which has the customary variables keeps them."""
        names, offers = list(dict.fromkeys(self.spec.uses)), self.planner.offers
        for name in [
            name for name in names if name in offers and self._plain_variables(name) in self.planner.pins.kept
        ]:
            variables = offers[name].variables.keys()
            first = next(
                (other for other in names if other in offers and variables & offers[other].variables.keys()), name
            )
            if self._plain_variables(first) not in self.planner.pins.kept:
                one, other = names.index(first), names.index(name)
                names[one], names[other] = name, first
                message = f"{listing(variables)} of {self.spec.name} stays with {name}, although {first} is first."
                remedy = f"To give it to {first}, take {name} out of the list, or set the variable yourself."
                report(self.planner, "variables-stay", self.planner.source(self.at.child("uses")), message, remedy)
        return names

    def _first_name(self, service: str) -> str:
        return self.planner.lineage("services", service).first_name

    def _plain_variables(self, service: str) -> str:
        """The pin which says that this workload has the service's variables without a prefix."""
        workload = self.planner.lineage("workloads", self.spec.name).first_name
        return f"plain-variables:{workload}:{self._first_name(service)}"

    def _parts(self, spec: asked.Runnable, container: Container) -> list[Offer]:
        offers = []
        for variable in seen(container.env):
            if not isinstance(wanted := spec.env.get(str(variable.name)), PartReference):
                continue
            name, _, part = str(source_of(wanted)).partition(".")
            if name not in self.planner.offers and any(app.name == name for app in self.planner.answers.apps):
                offer = app_offer(self.planner, self.so_far, name, self.workload, variable.at)
            else:
                offer = self._service(name, variable.at)
            if not offer:
                continue
            offers.append(offer)
            if wanted.format:
                if part:
                    self._part(offer, name, part, variable.at)
                self._check_form(offer, name, wanted.format, variable.at)
                owner = secrets.owner_at(self.planner, variable.at).name
                entry = f"{owner}-{variable.name}" if spec is self.spec else f"{owner}-{spec.name}-{variable.name}"
                self._set(variable, filled(wanted.format, offer.parts), entry)
            else:
                self._set(variable, self._part(offer, name, part, variable.at), f"{self._first_name(name)}-{part}")
        return offers

    def _part(self, offer: Offer, name: str, part: str, at: Origin) -> Maybe[str]:
        if part not in offer.parts:
            message = f"{name} has no part named {part}." if part else f"This does not say which part of {name}."
            remedy = f"{did_you_mean(part, offer.parts)}Write {name}.PART, with {listing(offer.parts, 'or')}."
            report(self.planner, "service-unknown", at, message, remedy, fix=respelling(at, part, offer.parts))
        return offer.parts.get(part, UNKNOWN)

    def _check_form(self, offer: Offer, name: str, form: str, at: Origin) -> None:
        """Other words in braces are text, unless they look like a slip or no part is named at all."""
        named = re.findall(r"\{(\w+)\}", form)
        for word in named or [""]:
            if closest(word.lower(), offer.parts) or not offer.parts.keys() & named:
                self._part(offer, name, word, at)

    def _set(self, variable: EnvVar, value: Maybe[str], name: str) -> None:
        """A value that holds a credential travels as a secret of this name."""
        if not holds_secret(value):
            variable.value = value
        elif isinstance(self.workload, Hosted):
            name = re.sub("[^a-z0-9]+", "-", name.lower()).strip("-")
            variable.value, variable.secret = None, name
            if not (secret := next((item for item in self.entries if item.name == name), None)):
                secret = Secret(at=variable.at, origins={"name": variable.at}, name=name, value=value)
                self.workload.secrets = [*seen(self.workload.secrets), secret]
                self.entries[secret] = name
            elif secret.value is not value:
                message = f"{variable.name} travels as the secret {name}, and another secret has that name."
                report(self.planner, "name-clash", secret.origin("name"), message, "Rename the secret.")
        else:
            variable.value, variable.secure = value, True

    def _sign_in(self, container: Container) -> None:
        """Azure's SDKs choose among a workload's identities by this variable."""
        identity = self._identity()
        if not (given := next((item for item in seen(container.env) if item.name == CLIENT_ID), None)):
            variable = containers.variable(CLIENT_ID, container.at)
            variable.value = Attribute(identity, "client_id")
            container.env = [variable, *seen(container.env)]
        elif identity is not self.planner.identity:
            message = f"Its roles go to {self.spec.name}'s own identity, and this may name another."
            remedy = Sentence(f"Remove {CLIENT_ID} to have it set for you, or set ", Key(("identity", "shared")), ".")
            report(self.planner, "client-id-set", given.at, message, remedy)

    def _scalers(self, workload: Hosted) -> None:
        for spec, rule in zip(getattr(self.spec, "scale_rules", ()), seen(workload.scale_rules), strict=False):
            if spec.kind == "custom" and spec.identity and not rule.identity:
                rule.identity = self._identity()
            if spec.kind != "queue" or not spec.service:
                continue
            at = rule.at.child("service")
            if not (offer := self._service(spec.service, at, {})):
                continue
            service = next(item for item in self.planner.answers.services if item.name == spec.service)
            if not offer.scaler:
                report(self.planner, "service-unknown", at, f"{service.name} has no queues.", "Name another service.")
                continue
            if spec.queue and spec.queue not in service.queues and (not service.existing or service.kind == "storage"):
                remedy = f"{did_you_mean(spec.queue, service.queues)}Add it to the queues of {service.name}."
                message = f"{service.name} has no queue named {spec.queue}."
                at = rule.at.child("queue")
                fix = respelling(at, spec.queue, service.queues)
                report(self.planner, "service-unknown", at, message, remedy, fix=fix)
            self._service(spec.service, at, offer.scaler.roles)
            rule.type, rule.identity = offer.scaler.type, self._identity()
            rule.metadata = offer.scaler.metadata(spec.queue or "", str(spec.target or hosted.DEFAULT_TARGET))
