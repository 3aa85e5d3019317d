"""A database, a cache or a share is private, unless an answer or the deployed folder says that it is public."""

from collections.abc import Iterator
from typing import NamedTuple

from wizard.answers.mentions import Key, Sentence, beside, key_to
from wizard.answers.references import PartReference, source_of
from wizard.azure.services import offered
from wizard.deployment import DnsZone, Environment, PrivateEndpoint
from wizard.deployment.findings import ADD_VNET, SetAnswer, Severity
from wizard.deployment.values import Origin, answer
from wizard.kinds.pricing import Meter, span
from wizard.plan.consistency import report
from wizard.plan.kept import AUTOMATIC_VNET, PUBLIC_SERVICE, PUBLIC_SERVICES, PUBLIC_SHARES
from wizard.plan.network.vnet import has_endpoint, has_shares, in_own_vnet
from wizard.plan.planner import Planner
from wizard.wording import listing

_KIND, _SHARES = ADD_VNET.at, answer("network", "private_shares")


class _Store(NamedTuple):
    name: str
    at: Origin
    """The answer that says whether it is private."""
    private: bool | None
    deployed_public: bool
    open_to: str


def choose_network(planner: Planner) -> list[str]:
    """Answers `network.kind` and `private_shares` where the user has not. Gives what a VNet was added for."""
    answers, stores = planner.answers, list(_stores(planner))
    kind, closed = answers.network.kind, [store for store in stores if store.private is not False]
    added_for = []
    if kind is None:
        asked = [store.name for store in closed]
        asked += [spec.name for spec in answers.services if spec.private and spec.name not in asked]
        # A VNet would replace the environment, and so would taking it away again.
        stays_out = any(store.deployed_public for store in stores) and not any(store.private for store in stores)
        wanted = (asked and not stays_out) or AUTOMATIC_VNET in planner.pins.kept | planner.kept
        kind = "new" if wanted and not answers.environment.existing else "managed"
        if kind == "new":
            planner.kept.add(AUTOMATIC_VNET)
            added_for = [] if answers.environment.zone_redundant else asked
    network = answers.network.model_copy(update={"kind": kind})
    can_close = in_own_vnet(answers.model_copy(update={"network": network}))
    for store in stores:
        if store.at == _SHARES and store.private is None and not store.deployed_public and can_close:
            network = network.model_copy(update={"private_shares": True})
    planner.answers = answers.model_copy(update={"network": network})
    for store in stores:
        stays_public = not can_close or (store.at == _SHARES and store.deployed_public)
        if store.private is False or (store.private is None and stays_public):
            _report_public(planner, store)
    _place_groups(planner)
    return added_for


def _place_groups(planner: Planner) -> None:
    """Answers each container group's `address` where the user has not. Only the VNet leads to a private service."""
    answers, groups = planner.answers, []
    closed = {spec.name for spec in answers.services if has_endpoint(answers, spec)}
    for index, group in enumerate(answers.container_groups):
        parts = [*group.secrets, *(value for value in group.env.values() if isinstance(value, PartReference))]
        needed = sorted(closed & {*group.uses, *(str(source_of(item) or "").partition(".")[0] for item in parts)})
        if group.address is None and needed:
            at, meter = answer("container_groups", index, "address"), Meter()
            price = meter.price(nat_gateway=meter.hours, public_ip=meter.hours)
            message = (
                f"To reach {listing(needed)}, {group.name} joins the VNet. "
                f"Its way out is a NAT gateway: about {span(price, price)} a month."
            )
            report(planner, "vnet-added", at, message, "Run it as a job to do without that.")
        groups.append(group.model_copy(update={"address": group.address or ("private" if needed else "none")}))
    planner.answers = answers.model_copy(update={"container_groups": groups})


def _stores(planner: Planner) -> Iterator[_Store]:
    answers = planner.answers
    for index, spec in enumerate(answers.services):
        record = offered()[spec.kind]
        if record.private_by_default and not spec.existing:
            kept = spec.private is None and not in_own_vnet(answers) and _was_public(planner, spec.name)
            open_to = f"{record.open_to}, and guarded only by {record.guarded_by}"
            yield _Store(spec.name, answer("services", index, "private"), spec.private, kept, open_to)
    if has_shares(answers):
        private = answers.network.private_shares
        # Closing the account would cut off the replicas that have a share mounted.
        kept = private is None and planner.keeps(PUBLIC_SHARES)
        yield _Store("the shares' account", _SHARES, private, kept, "the internet, and guarded only by its key")


def _was_public(planner: Planner, name: str) -> bool:
    pin = PUBLIC_SERVICE + planner.lineage("services", name).first_name
    # An earlier release pinned it by its present name.
    if planner.pins.kept & {PUBLIC_SERVICES, PUBLIC_SERVICE + name}:
        planner.kept.add(pin)
    return planner.keeps(pin)


def _report_public(planner: Planner, store: _Store) -> None:
    answers, key = planner.answers, Key(store.at.path) if store.at == _SHARES else beside(store.at.path)
    name = "The shares' account" if store.at == _SHARES else store.name
    agreed = store.private is False or store.deployed_public
    message = f"{name} {'is' if agreed else 'would be'} open to {store.open_to}."
    close = [SetAnswer(store.at, True, "Make it private")]
    if in_own_vnet(answers):
        remedy = Sentence("Set ", key_to(key, True), ", and then restart the apps that use it.")
    elif answers.environment.existing:
        close, endpoints = [], Key(("network", "endpoints_subnet_id"))
        remedy = Sentence("Set ", key_to(Key(_KIND.path), "existing"), ", and give ", endpoints, ".")
    else:
        close = [ADD_VNET._replace(label="Make it private, in a VNet"), *close]
        remedy = Sentence("Set ", key_to(Key(_KIND.path), "new"), " and ", key_to(key, True), ".")
        remedy = Sentence(remedy, " That replaces a deployed environment and its apps, and keeps the data.")
    if not agreed:
        remedy = Sentence(remedy, " Or set ", key_to(key, False), " to accept this.")
    report(planner, "service-public", store.at, message, remedy, Severity.WARNING if agreed else Severity.ERROR, close)


def price_the_vnet(planner: Planner, added_for: list[str]) -> None:
    """Nobody asked for it, so what it costs is said."""
    environment = planner.environment
    if added_for:
        meter = Meter()
        balancers = 1 if isinstance(environment, Environment) else 0
        addresses = 1 if environment and environment.internal else 2
        price = meter.price(
            load_balancer=balancers * meter.hours,
            public_ip=balancers * addresses * meter.hours,
            private_endpoint=len(planner.all(PrivateEndpoint)) * meter.hours,
            private_dns_zone=len(planner.all(DnsZone)),
        )
        stores = listing(added_for)
        message = f"To keep {stores} private, the design gets a VNet: about {span(price, price)} a month."
        remedy = Sentence("Set ", key_to(Key(_KIND.path), "new"), " to choose its ranges.")
        report(planner, "vnet-added", _KIND, message, remedy, fix=ADD_VNET._replace(label="Keep the VNet"))
