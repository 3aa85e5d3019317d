"""Answers that leave something out or contradict each other. These have no counterpart in Terraform."""

from collections.abc import Iterator
from typing import NamedTuple

from wizard.answers.base import Section
from wizard.answers.mentions import Key, Sentence, Values, beside, condition, key_is, key_to
from wizard.answers.questions import out_of_place
from wizard.azure import regions
from wizard.deployment import Deployment, Resource, RoleAssignment, Workload, Workspace
from wizard.deployment.compare import key
from wizard.deployment.findings import ADD_VNET, GivenFix, SetAnswer, Severity, finding
from wizard.deployment.rule_register import declare
from wizard.deployment.values import Origin, Unique, Variable, answer, dotted
from wizard.plan.network import vnet as network
from wizard.plan.planner import Planner


class AnswerRule(NamedTuple):
    severity: Severity
    summary: str


_ERROR, _WARNING = Severity.ERROR, Severity.WARNING
ANSWER_RULES = {
    "answer-shape": AnswerRule(_ERROR, "Every key is known, and every value is of its kind."),
    "answer-missing": AnswerRule(_ERROR, "An answer that another one makes necessary is given."),
    "answer-ignored": AnswerRule(_WARNING, "No answer is given where its question does not apply."),
    "import-obstacle": AnswerRule(_WARNING, "What an import found that stops a workload is mended, or dismissed."),
    "mounted-file": AnswerRule(_ERROR, "A mounted file is text of the project, and is neither empty nor too large."),
    "needs-vnet": AnswerRule(_ERROR, "VNet reach, a private registry and a private container group have a VNet."),
    "vnet-too-small": AnswerRule(_ERROR, "The VNet has room for all its subnets."),
    "reach-conflict": AnswerRule(_ERROR, "Without a front end, an environment serves either the internet or the VNet."),
    "publishing-conflict": AnswerRule(_ERROR, "Domains, certificates and a front end suit the apps that they serve."),
    "sign-in-clients": AnswerRule(_WARNING, "An API with sign-in names the clients that may call it."),
    "express-environment": AnswerRule(_WARNING, "A design that Express cannot run names its environment's mode."),
    "identity-shared": AnswerRule(_WARNING, "No workload holds an identity that has another's access."),
    "image-not-cached": AnswerRule(Severity.ADVICE, "The registry's cache can fetch every public image."),
    "cache-needs-vault": AnswerRule(_ERROR, "A cache that fetches from Docker Hub has a vault for its credentials."),
    "inbound-skips-firewall": AnswerRule(_WARNING, "A design that leaves by a firewall is entered through one too."),
    "role-too-strong": AnswerRule(_WARNING, "No workload holds a role that can assign roles."),
    "existing-subnet-egress": AnswerRule(_ERROR, "No gateway or firewall is asked for on somebody else's subnet."),
    "group-bypasses-firewall": AnswerRule(_WARNING, "Container groups do not leave through the firewall."),
    "firewall-hosts": AnswerRule(_WARNING, "The firewall's rules cover every registry, scaler and host in full."),
    "registry-missing": AnswerRule(_ERROR, "An image is in the project's registry only if there is one."),
    "image-host": AnswerRule(_ERROR, "An image in the project's registry names no other host."),
    "name-clash": AnswerRule(_ERROR, "No two workloads, volumes or secret variables end up with one name."),
    "group-secret": AnswerRule(_ERROR, "A container group's secrets are declared, and come from variables."),
    "dns-label": AnswerRule(_ERROR, "A container group's DNS label is valid once it is made unique."),
    "like-unknown": AnswerRule(_ERROR, "A workload is like another that exists, and not in the end like itself."),
    "renamed-from": AnswerRule(_ERROR, "What is renamed was deployed under that name, and has one successor."),
    "restore": AnswerRule(_ERROR, "A restore makes a new server like its source, from a time that has backups."),
    "variables-stay": AnswerRule(Severity.ADVICE, "A customary variable leads to the same service in any order."),
    "service-unknown": AnswerRule(_ERROR, "Every service, part and queue that is named is in the design."),
    "service-unreachable": AnswerRule(_ERROR, "A workload can reach the services and apps whose addresses it takes."),
    "service-public": AnswerRule(_WARNING, "A new service or share is private, or an answer says that it is public."),
    "vnet-added": AnswerRule(Severity.ADVICE, "A design that names no network gets a VNet for what must be private."),
    "database-without-tls": AnswerRule(_WARNING, "A database server refuses connections without TLS."),
    "standby-too-soon": AnswerRule(_WARNING, "A deployed server is made larger before it gets a standby."),
    "production": AnswerRule(Severity.ADVICE, "What purpose: production chose is listed, with its price."),
    "production-offered": AnswerRule(_WARNING, "A deployed stage that is named like production says what it is for."),
    "production-in-one-zone": AnswerRule(_WARNING, "Production spans zones, unless an answer says that it does not."),
    "alerts-unheard": AnswerRule(_WARNING, "Production's alerts have an address to go to."),
    "service-unused": AnswerRule(Severity.ADVICE, "Some workload uses each service."),
    "client-id-set": AnswerRule(_WARNING, "AZURE_CLIENT_ID names the identity that holds the roles."),
    "registry-unused": AnswerRule(Severity.ADVICE, "The project's registry holds at least one of its images."),
    "region-closed": AnswerRule(Severity.ADVICE, "The region takes tenants that have nothing there yet."),
    "role-may-exist": AnswerRule(Severity.ADVICE, "An existing identity is not granted a role that it has already."),
    "range-reserved": AnswerRule(_ERROR, "No subnet is given a range that is reserved."),
    "central-dns": AnswerRule(Severity.ADVICE, "What central DNS must do for the design is asked of its owners."),
    "pipeline-image": AnswerRule(_WARNING, "The workflow can build and release each image that the pipeline sets."),
    "pipeline-repository": AnswerRule(_ERROR, "The workflow has one repository, and is told where to go in it."),
    "pipeline-rights": AnswerRule(Severity.ADVICE, "The bootstrap can find all that the pipeline needs rights on."),
    "pipeline-removed": AnswerRule(_WARNING, "Without its pipeline, a design names the group and state that it had."),
    "pipeline-secrets": AnswerRule(
        _WARNING, "No other branch can read a stage's state or secrets, unless it is for tests."
    ),
    "runner-cannot-reach": AnswerRule(_WARNING, "The pipeline's runner can reach the registry, vault and state."),
    "subscription-mismatch": AnswerRule(_WARNING, "The group, subnets and environment share a subscription."),
}
for _id, _rule in ANSWER_RULES.items():
    declare(_id, "Answers", _rule.summary)
_OUR_VARIABLES = ("subscription_id", "images_pushed", "dns_ready")


def report(
    planner: Planner,
    rule: str,
    at: Origin,
    message: str,
    remedy: str,
    severity: Severity | None = None,
    fix: GivenFix = None,
    names: tuple[str, ...] = (),
) -> None:
    found = finding(severity or ANSWER_RULES[rule].severity, at, message, remedy, fix)
    planner.findings.append(found._replace(rule=rule, names=names))


def check(planner: Planner, deployment: Deployment) -> None:
    for step in (_missing, _ignored, _unused, _network, _reach, _region, _roles):
        step(planner)
    _clashes(planner, deployment)


def _required(planner: Planner) -> Iterator[tuple[Section, Origin, tuple[str, ...], str]]:
    answers = planner.answers
    needs = {"existing": ("id",), "other": ("server", "username"), "azurerm": ("storage_account",)}
    if answers.key_vault.kind == "existing":
        yield answers.key_vault, answer("key_vault"), ("existing",), key_is(Key(("key_vault", "kind")), "existing")
    for name in ("logs", "registry", "state"):
        section = getattr(answers, name)
        yield section, answer(name), needs.get(section.kind, ()), key_is(Key((name, "kind")), section.kind)
    if answers.network.kind == "existing" and answers.network.vnet_id:
        yield answers.network, answer("network"), ("vnet_cidr",), "the VNet exists already"
    elif answers.network.kind == "existing":
        keys = tuple(network.ID_KEYS[label] for label in network.subnets_needed(answers) if label in network.ID_KEYS)
        if keys and not any(getattr(answers.network, key) for key in keys):
            yield answers.network, answer("network"), ("vnet_id",), "the network exists already and no subnet is named"
        else:
            yield answers.network, answer("network"), keys, "the network exists already"
    if answers.network.is_laid_out and answers.network.egress == "existing_firewall":
        yield answers.network, answer("network"), ("firewall_ip",), "the firewall exists already"
    for index, job in enumerate(answers.jobs):
        if job.trigger == "schedule":
            yield job, answer("jobs", index), ("schedule",), "the job runs on a schedule"
    rule_needs = {"queue": ("queue", "secret"), "custom": ("type",)}
    for path, workload in answers.placed():
        for index, rule in enumerate(getattr(workload, "scale_rules", ())):
            at = answer(*path, "scale_rules", index)
            keys = ("queue",) if rule.kind == "queue" and rule.service else rule_needs.get(rule.kind, ())
            yield rule, at, keys, f"this is a {rule.kind} rule"


def _missing(planner: Planner) -> None:
    for section, at, keys, because in _required(planner):
        for name in keys:
            if getattr(section, name) is None:
                message = Sentence(f"{type(section).model_fields[name].title} is needed, as ", because, ".")
                remedy = Sentence("Give ", beside(at.child(name).path), ".")
                report(planner, "answer-missing", at.child(name), message, remedy)


def _ignored(planner: Planner) -> None:
    answers = planner.answers
    for path, question in out_of_place(answers):
        if path != ("provider_version",):
            when = condition(question, path)
            message = Sentence(Key(path, dotted(path)), " has no effect: it applies only when ", when, ".")
            severity = _ERROR if question.essential else _WARNING
            remedy = "Change that, or remove this answer."
            report(planner, "answer-ignored", answer(*path), message, remedy, severity, SetAnswer(answer(*path), None))
    for index, app in enumerate(answers.apps):
        if not app.ingress.cors.origins and app.ingress.cors != app.ingress.cors.unanswered():
            at = answer("apps", index, "ingress", "cors", "origins")
            report(planner, "answer-ignored", at, "CORS is off while it has no origins.", "Name at least one origin.")


def _unused(planner: Planner) -> None:
    answers, spec = planner.answers, planner.answers.network
    needed, remedy = network.subnets_needed(answers), "Remove this answer."
    if network.APPS not in needed:
        for_an_environment = {
            ("logs", "kind"): answers.logs.kind == "existing" and not planner.all(Workspace),
            ("environment", "zone_redundant"): not planner.environment and answers.environment.zone_redundant,
            ("environment", "dapr_insights"): not planner.environment and answers.environment.dapr_insights,
            ("network", "subnet_cidr"): spec.kind != "managed" and spec.subnet_cidr,
            ("network", "egress"): spec.egress == "firewall" or (spec.egress == "nat" and network.GROUPS not in needed),
        }
        for path in (path for path, given in for_an_environment.items() if given):
            message: str = Sentence(Key(path), " has no effect: it serves a new environment, and there is none.")
            severity = _ERROR if path[-1] == "egress" else _WARNING
            report(planner, "answer-ignored", answer(*path), message, remedy, severity, SetAnswer(answer(*path), None))
    if spec.is_laid_out and not needed:
        at = answer("network", "kind")
        report(planner, "answer-ignored", at, "Nothing runs in this VNet.", remedy, fix=SetAnswer(at, None))
    workloads = planner.all(Workload)
    if planner.registry and workloads and not any(item.registry for one in workloads for item in one.all_containers()):
        message = "No image is said to be in this registry, so all are pulled from public ones."
        remedy = "Set registry: true beside your images."
        report(planner, "registry-unused", answer("registry", "kind"), message, remedy)


def _region(planner: Planner) -> None:
    answers = planner.answers
    already_there = answers.environment.existing or answers.network.kind == "existing"
    if (name := regions.CLOSED_TO_NEW_TENANTS.get(answers.location)) and not already_there:
        message = f"{name} refuses new tenants: those that have no resources there yet."
        remedy = f"If yours has none, choose another region, such as {regions.DEFAULT}."
        report(planner, "region-closed", answer("location"), message, remedy)


def _roles(planner: Planner) -> None:
    if not planner.identity or not planner.identity.existing:
        return
    for role in planner.all(RoleAssignment):
        if role.principal is planner.identity and isinstance(role.scope, Resource) and role.scope.existing:
            message = f"If {planner.identity.name} has {role.role} there already, Azure refuses to grant it again."
            fix = SetAnswer(answer("permissions", "assign_roles"), False)
            remedy = Sentence("In that case set ", key_to(Key(fix.at.path), False), ".")
            report(planner, "role-may-exist", role.at, message, remedy, fix=fix)


def _network(planner: Planner) -> None:
    answers, spec = planner.answers, planner.answers.network
    if spec.kind == "existing" and spec.vnet_id and spec.egress == "firewall":
        message = "A firewall must be in the resource group of its VNet, and this VNet is somebody else's."
        remedy = "Choose existing_firewall to route to the company's, or nat."
        report(planner, "existing-subnet-egress", answer("network", "egress"), message, remedy)
    elif spec.kind == "existing" and not spec.vnet_id and spec.egress in ("nat", "firewall"):
        message = "The wizard does not change an existing subnet, so it cannot attach a gateway or a route to it."
        listed, direct = (Values(("network", "egress"), (value,)) for value in ("existing_firewall", "direct"))
        remedy = Sentence(
            "Choose ", listed, " to have the rules listed, or ", direct, " if the subnet's owner sees to it."
        )
        report(planner, "existing-subnet-egress", answer("network", "egress"), message, remedy)
    private = [(answer("registry", "private"), "A private registry")] if answers.registry.private else []
    private += [
        (answer("services", index, "private"), "A private service")
        for index, service in enumerate(answers.services)
        if service.private
    ]
    if spec.private_shares and network.has_shares(answers):
        private.append((answer("network", "private_shares"), "A private share"))
    for index, group in enumerate(answers.container_groups):
        at = answer("container_groups", index, "address")
        if group.address == "private":
            private.append((at, "A private container group"))
        if spec.egress in ("firewall", "existing_firewall"):
            message = f"{group.name} does not leave through the firewall: Azure supports that only for apps and jobs."
            report(planner, "group-bypasses-firewall", at, message, "Run it as a job if its traffic must be filtered.")
    if not answers.environment.existing:
        private += [
            (answer("apps", index, "ingress", "reach"), "Being reached from the VNet")
            for index, app in enumerate(answers.apps)
            if app.ingress.reach == "vnet"
        ]
    for at, what in private if spec.kind == "managed" else []:
        report_needs_vnet(planner, at, what)


def report_needs_vnet(planner: Planner, at: Origin, what: str) -> None:
    remedy = Sentence("Set ", key_to(Key(("network", "kind")), "new", "existing"), ".")
    report(planner, "needs-vnet", at, f"{what} needs a VNet of your own.", remedy, fix=ADD_VNET)


def _reach(planner: Planner) -> None:
    if planner.answers.front_end.closes_environment:
        return
    outside = [
        (index, app) for index, app in enumerate(planner.answers.apps) if app.ingress.reach in ("internet", "vnet")
    ]
    words = {"internet": "the internet", "vnet": "the VNet only"}
    for index, app in outside:
        first = outside[0][1]
        if app.ingress.reach != first.ingress.reach:
            message = (
                f"{app.name} is for {words[app.ingress.reach]} and {first.name} for {words[first.ingress.reach]}, "
                "but an environment has one load balancer, public or internal."
            )
            remedy = "Give them one reach, add a gateway or Front Door with Private Link, or use two projects."
            report(planner, "reach-conflict", answer("apps", index, "ingress", "reach"), message, remedy)


def _clashes(planner: Planner, deployment: Deployment) -> None:
    taken: dict[object, Resource] = {}
    for resource in deployment.created:
        slot = (Workload, resource.label) if isinstance(resource, Workload) else key(resource)
        # Global names are cut to fit, so two that began differently can end up the same.
        slots = [slot, *([(type(resource), resource.name.stem)] if isinstance(resource.name, Unique) else [])]
        if other := next((item for slot in slots if (item := taken.setdefault(slot, resource)) is not resource), None):
            message = f"This name is taken by the {other.title}."
            report(planner, "name-clash", resource.origin("name"), message, "Rename one of them.")
    meanings = dict.fromkeys(_OUR_VARIABLES, "")
    for part in deployment.owners:
        for value in part.unknowns():
            if isinstance(value, Variable) and meanings.setdefault(value.name, value.description) != value.description:
                message = f"This secret's variable would be {value.name}, which is taken."
                report(planner, "name-clash", part.origin("name"), message, "Rename the secret.")


def _home_subscription(planner: Planner) -> str | None:
    """The subscription that existing resources tie the deployment to."""
    homes = (planner.group, planner.environment, planner.network, *planner.subnets.values())
    anchors = [(home, home.id.subscription) for home in homes if home and home.id and not home.id.reference]
    if not anchors:
        return None
    first, tied = anchors[0]
    for anchor, subscription in anchors:
        if subscription != tied:
            message = f"The {anchor.title} is not in the subscription of the {first.title}."
            remedy = "Azure is likely to refuse that. Registries, workspaces, identities and vaults may be elsewhere."
            report(planner, "subscription-mismatch", anchor.at, message, remedy)
    return tied


def subscription_of(planner: Planner) -> str | None:
    given, tied = planner.answers.subscription, _home_subscription(planner)
    if given and tied and given != tied:
        message = f"The existing resource group, subnet or environment is in the subscription {tied}."
        remedy = "Name that subscription, or use resources that are in this one."
        report(planner, "subscription-mismatch", answer("subscription"), message, remedy, Severity.ERROR)
    return tied or given
