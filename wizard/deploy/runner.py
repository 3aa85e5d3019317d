"""`deploy`, `rollback` and `destroy`, step by step."""

import os
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from wizard import deployment as d
from wizard import hcl
from wizard.azure import management
from wizard.deploy.addresses import ask_address
from wizard.deploy.changes import Change, Wording
from wizard.deploy.console import Console, duration
from wizard.deploy.errors import Declined, Failure, Unusable
from wizard.deploy.folder import RunFolder, write_whole
from wizard.deploy.others import in_the_way
from wizard.deploy.pushing import Builds, login_server
from wizard.deploy.rollout import Rollout
from wizard.deploy.rules import PIPELINE_BYPASSED
from wizard.deploy.terraform import AlreadyThere, Plan, Terraform, find_program
from wizard.deploy.variables import secrets_of
from wizard.deployment.findings import Finding, Unchecked, errors, warning
from wizard.deployment.values import NotKnown, answer
from wizard.explain import MAX_CHARACTERS, match
from wizard.insight.cost import estimate
from wizard.insight.rates import Rates
from wizard.output import backing, views, waits
from wizard.output.dialect import dialect_of
from wizard.output.releases import release_of
from wizard.plan import obstacles
from wizard.release import Step
from wizard.subscription.client import Client
from wizard.subscription.errors import AzureError
from wizard.subscription.preflight import preflight
from wizard.subscription.preflight.facts import RESOURCES_VERSION
from wizard.subscription.resources import Locator
from wizard.subscription.target import Target
from wizard.wording import listing

_ROLE_SECONDS = 300
_PULL_REFUSED = {"identity-pull-failed", "registry-unauthorized", "operation-expired"}
_BROKEN = ("Failed", "Canceled")
_MOST_CAUSES = 3
_CREDENTIALS = ("_SECRET", "_TOKEN", "_PASSWORD", "_CERTIFICATE", "_KEY")


@dataclass(frozen=True)
class Options:
    yes: bool = False
    timeout: int | None = None
    tool: str | None = None
    builder: str | None = None
    source: Path | None = None
    plugin_dir: Path | None = None
    rates: Rates | None = None


@dataclass
class Result:
    findings: list[Finding] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    release: str | None = None
    urls: dict[str, str] = field(default_factory=dict)
    failed_step: str | None = None
    causes: list[str] = field(default_factory=list)
    """The ids of what `explain` knows of the failure."""
    went_back: bool = False


def _as_failure(raised: Failure | AzureError | OSError) -> Failure:
    if isinstance(raised, OSError):
        return Failure(f"{raised.filename or 'A file'} cannot be used: {raised.strerror}.")
    return Failure("A request to Azure failed.", [str(raised)]) if isinstance(raised, AzureError) else raised


class Runner:
    """Each command raises Unusable, SignInError, Declined, Failure or KeyboardInterrupt, and fills in `result`."""

    def __init__(
        self, target: Target, own: RunFolder, console: Console, options: Options, result: Result, width: int
    ) -> None:
        assert target.review.deployment
        self._target, self._own, self._console, self._options = target, own, console, options
        self._deployment = target.review.deployment
        self._release = release_of(self._deployment)
        self.result, self._width = result, width
        self._agreed: set[str] = set()
        """The addresses whose loss a person has agreed to."""
        self._plan_is_fresh = True
        self._roles_are_new = False

    @cached_property
    def _terraform(self) -> Terraform:
        folder = self._target.folder
        return Terraform(find_program(folder, self._options.tool), folder, self._own, self._console)

    def deploy(self) -> None:
        terraform = self._terraform
        self._builds = Builds(self._release, self._target, self._console, self._options.source, self._options.builder)
        missing = self._missing_secrets()
        self._console.terminal.heading("Preflight")
        self._preflight()
        terraform.subscription = self._client.subscription
        terraform.variables |= {name: self._ask_secret(name, missing) for name in missing}
        with self._step("Install the providers"):
            terraform.init(self._options.plugin_dir)
        self._rollout.tag = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(2)}"
        self._run(self._release.steps, safe_until=Step.GATE)
        self.result.release = self._rollout.tag if self._release.images else None
        self._find_urls(from_outputs=True)

    def rollback(self) -> None:
        if not self._release.rollback:
            raise Unusable(
                "No app's image is built here. Put the earlier one back in the answers, generate, and deploy."
            )
        self._sign_in(Client(self._target.subscription))
        self._run(self._release.rollback, safe_until=Step.CHOOSE)
        self.result.release = self._rollout.tag
        self._find_urls(from_outputs=False)

    def destroy(self) -> None:
        if backing.has_protection(self._deployment):
            raise Declined("Its data is protected. To destroy it, set protect_data to false, and generate again.")
        terraform = self._terraform
        self._sign_in(Client(self._target.subscription))
        terraform.subscription = self._client.subscription
        # Terraform wants a value even for what it only destroys.
        missing = self._missing_secrets()
        terraform.variables |= dict.fromkeys(missing, "Not-needed-2-destroy")
        with self._step("Plan"):
            terraform.init(self._options.plugin_dir)
            plan = self._plan = terraform.plan(options=["-destroy"])
        if not self._changes(plan):
            self._console.say("Nothing is deployed from this folder.")
            return
        self._console.terminal.heading("What would go")
        self._show_changes(plan)
        self._agree("Destroy these?")
        with self._step("Destroy"):
            self._apply(plan)
        self._set_switch(on=False)

    def _sign_in(self, client: Client) -> None:
        self._client, self._place = client, Locator(self._deployment, client.subscription)
        names = (name for name in os.environ if name.startswith("ARM_") and name.endswith(_CREDENTIALS))
        self._console.hide(os.environ[name] for name in names)
        self._wording = Wording(self._deployment, self._place)
        if pipeline := self._deployment.pipeline:
            stage = f"The stage {self._target.review.stage}" if self._target.review.stage else "This deployment"
            message = f"{stage} belongs to the pipeline of {pipeline.repository}, and this goes around its reviews."
            remedy = f"The next push to {pipeline.branch} releases what is committed there, and so may undo this."
            self._report(warning(answer("pipeline"), message, remedy)._replace(rule=PIPELINE_BYPASSED.id))

    @cached_property
    def _rollout(self) -> Rollout:
        try:
            group = self._place.id(self._place.group)
        except NotKnown:
            group = f"{self._place.scope}/resourceGroups/{self._terraform.outputs().get('resource_group', 'none')}"
        return Rollout(self._release, self._client, group, self._console, self._options.timeout)

    def _report(self, finding: Finding) -> None:
        self.result.findings.append(finding)
        self._console.terminal.finding(finding)

    def _preflight(self) -> None:
        report = preflight(self._target.review, self._target.subscription)
        self._console.say(report.whereabouts)
        self.result.unchecked = report.unchecked
        known_to_stop = [item for item in self._target.review.findings if item.rule == obstacles.RULE]
        for finding in [*report.findings, *known_to_stop]:
            self._report(finding)
        for reason in dict.fromkeys(item.reason for item in report.unchecked):
            subjects = "; ".join(item.subject for item in report.unchecked if item.reason == reason)
            self._console.say(f"Not checked: {subjects}. {reason}")
        if errors(report.findings):
            self.result.failed_step = "Preflight"
            raise Declined("Azure would refuse this, so nothing was changed.")
        self._sign_in(report.client)

    def _missing_secrets(self) -> dict[str, str]:
        try:
            found = secrets_of(self._target.folder)
        except hcl.LoadError as refusal:
            raise Unusable(refusal.message) from None
        self._console.hide(found.given)
        self._terraform.variables |= found.inherited
        return found.missing

    def _ask_secret(self, name: str, missing: dict[str, str]) -> str:
        value = self._console.terminal.secret(self._console.safe(f"{name} ({missing[name].rstrip('.')})"))
        if value is None:
            variables = listing(f"TF_VAR_{item}" for item in missing)
            raise Unusable(f"There is no terminal to ask for secrets in. Set {variables}.")
        self._console.hide([value])
        return value

    @contextmanager
    def _step(self, title: str) -> Iterator[None]:
        """Shows a failure while all that it may hold is known."""
        self._console.terminal.heading(title)
        try:
            yield
        except (Failure, AzureError, OSError) as raised:
            failure = _as_failure(raised)
            self._diagnose(failure)
            self.result.failed_step = self.result.failed_step or title
            raise failure from None

    def _diagnose(self, failure: Failure) -> None:
        console = self._console
        if failure.details:
            # A rollback needs no Terraform.
            with suppress(Unusable, OSError):
                self._terraform.hide_state()
        console.say(str(failure))
        for detail in failure.details:
            console.say("\n".join(f"| {line}" for line in detail.split("\n") if line.strip()), foreign=True)
        fitting = match("\n".join([str(failure), *failure.details])[-MAX_CHARACTERS:]) if failure.details else []
        # The others are known only by how a person would describe them.
        for entry in [entry for entry in fitting if entry.codes or entry.messages][:_MOST_CAUSES]:
            console.say(f"\n{entry.as_text(self._width)}")
            self.result.causes.append(entry.id)

    def _run(self, steps: list[Step], safe_until: Step) -> None:
        rollout = self._rollout
        actions: dict[Step, Callable[[], None]] = {
            Step.NOTE: rollout.note,
            Step.PLAN: self._first_plan,
            Step.GATE: self._gate,
            Step.MAKE_REGISTRY: self._make_registry,
            Step.PUSH: self._push,
            Step.MAKE_MIGRATION: lambda: self._apply_part(self._release.migration and self._release.migration.address),
            Step.APPLY: self._apply_part,
            Step.MIGRATE: rollout.migrate,
            Step.START: self._apply_part,
            Step.ROLL_OUT: rollout.roll_out,
            Step.WAIT: rollout.wait,
            Step.CANARY: rollout.try_canaries,
            Step.PROMOTE: rollout.promote,
            Step.MARK: rollout.mark,
            Step.CHOOSE: self._choose,
        }
        for number, step in enumerate(steps):
            if self._release.condition(step) and not self._release.runs(step, self._plan.saved):
                continue
            try:
                with self._step(step.value):
                    actions[step]()
            except Failure:
                if number > steps.index(safe_until) and rollout.noted and self._release.recovery:
                    with self._step(Step.GO_BACK.value):
                        rollout.go_back()
                    self.result.went_back = True
                raise

    def _first_plan(self) -> None:
        # OpenTofu applies a plan only if the folder's file then says the same, and to it a -var is text.
        switched_on = self._own.scratch / "pushed.tfvars"
        switched_on.write_text("images_pushed = true\n", "utf-8")
        self._plan = self._plan_release([f"-var-file={switched_on}"] if self._release.switch else [])
        switched_on.unlink()
        self._show_changes(self._plan)
        self._builds.announce()
        if self._release.migration:
            self._console.say(f"run the job {self._release.migration.name}")
        self._console.say(f"It costs about {estimate(self._deployment, self._options.rates).headline}.")

    def _plan_release(self, options: list[str]) -> Plan:
        """Merely to put the answers' tag back in place of the last release's would restart the old code for nothing."""
        plan = self._terraform.plan(options=options)
        if not plan.saved.changes_only_images([item.address for item in self._release.targets if item.image]):
            return plan
        # Only a plan from the state alone tells whether a write-only secret or an output has changed too.
        unrefreshed = self._terraform.plan(options=[*options, "-refresh=false"])
        return unrefreshed if unrefreshed.saved.is_empty else plan

    def _changes(self, plan: Plan) -> list[Change]:
        return self._wording.changes(plan.saved, self._release.gate, self._own.unfinished)

    def _show_changes(self, plan: Plan) -> None:
        self.result.changes = self._changes(plan)
        self._console.say(
            "\n".join(change.text for change in self.result.changes) or "Terraform has nothing to change."
        )
        if reason := in_the_way(plan.saved, plan.saved, self._client):
            raise Declined(f"Nothing was changed: {reason}")

    def _gate(self) -> None:
        if not any(change.loses for change in self.result.changes):
            self._console.say("No data would be lost.")
        self._agree("Deploy this?")
        self._register()

    def _agree(self, question: str) -> None:
        terminal, lost = self._console.terminal, [change for change in self.result.changes if change.loses]
        if not lost:
            if not (self._options.yes or terminal.agrees(question)):
                raise Declined("Nothing was changed.")
            return
        what, name = listing(f"the {change.title}" for change in lost), self._deployment.name
        if self._options.yes:
            raise Declined(f"Nothing was changed: this would lose {what}, and --yes never agrees to that.")
        if not terminal.types(self._console.safe(f"This loses {what}, for good. To agree, type {name}"), name):
            raise Declined("Nothing was changed.")
        self._agreed = {change.address for change in lost}

    def _register(self) -> None:
        """azapi registers only the providers of what it creates, and an environment in a VNet needs one more."""
        name, deployment = management.CLUSTER_NAMESPACE, self._deployment
        if deployment.provider == "azapi" and deployment.registers_providers and name in views.namespaces(deployment):
            path = f"{self._place.scope}/providers/{name}"
            if self._client.get(path, RESOURCES_VERSION).get("registrationState") == "NotRegistered":
                self._client.change("POST", f"{path}/register", RESOURCES_VERSION)
            for _ in self._console.polls(600, lambda: f"still registering {name}"):
                if self._client.get(path, RESOURCES_VERSION).get("registrationState") == "Registered":
                    break

    def _make_registry(self) -> None:
        """With the roles to pull from it, so that they take effect while the build and the environment are made."""
        assert self._release.registry
        roles = self._deployment.linked(d.RoleAssignment, "scope", self._release.registry)
        unawaited = [role for role in roles if not waits.is_awaited(role, self._deployment)]
        self._apply_part(self._release.registry_address, *map(dialect_of(self._deployment).address, unawaited))
        self._roles_are_new = bool(unawaited)

    def _outwaits_new_roles(self, failure: Failure) -> bool:
        """Once in a run, if a pull failed for want of a role that this run assigned."""
        causes = {entry.id for entry in match("\n".join(failure.details)[-MAX_CHARACTERS:])}
        if not (self._roles_are_new and causes & _PULL_REFUSED):
            return False
        self._roles_are_new, seconds = False, min(self._options.timeout or _ROLE_SECONDS, _ROLE_SECONDS)
        self._console.say(f"The role to pull may not work yet, so this is tried again in {duration(seconds)}.")
        for _ in self._console.polls(seconds, lambda: "waiting for the role"):
            pass
        return True

    def _apply_part(self, *addresses: str | None) -> None:
        """With no address, all."""
        named = [str(address) for address in addresses if address]
        targets = self._plan.saved.with_moves(named) if named else []
        adopted: set[str] = set()
        while True:
            reusable = self._plan_is_fresh and not targets
            plan = self._plan if reusable else self._gated(self._terraform.plan(targets=targets))
            self._plan_is_fresh = False
            try:
                return self._apply(plan)
            except AlreadyThere as found:
                if adopted >= found.ids.keys():
                    raise
                adopted |= found.ids.keys()
                for item, resource_id in found.ids.items():
                    self._adopt(item, resource_id, plan)
            except Failure as failure:
                if not self._outwaits_new_roles(failure):
                    raise

    def _gated(self, plan: Plan) -> Plan:
        if more := [item.text for item in self._changes(plan) if item.loses and item.address not in self._agreed]:
            raise Failure("The plan has changed since you agreed to it. Deploy again to see it.", more)
        return plan

    def _apply(self, plan: Plan) -> None:
        # Once more, since a question can wait for hours, and a later plan can delete a group that the first did not.
        if reason := in_the_way(plan.saved, self._plan.saved, self._client):
            raise Failure(reason)
        self._terraform.apply(plan, lambda address: self._wording.title(address, plan.saved))

    def _adopt(self, address: str, resource_id: str, plan: Plan) -> None:
        """An interrupt, or a failure under azurerm 4, leaves a resource in Azure and out of the state."""
        self._console.say(f"taking in {self._wording.title(address, plan.saved)}, which an earlier run began")
        version, state = self._wording.api_version(address), None
        for _ in self._console.polls(1800, lambda: "Azure is still creating it") if version else ():
            body = self._client.find(resource_id, version) or {}
            state = body.get("properties", {}).get("provisioningState")
            if state in (None, "Succeeded", *_BROKEN):
                break
        by_azapi = address.startswith("azapi_") and version
        given = f"{resource_id}?api-version={version}" if by_azapi else resource_id
        self._terraform.adopt(address, given, broken=state in _BROKEN)

    def _push(self) -> None:
        assert self._release.registry
        output = self._terraform.outputs().get("registry_login_server")
        self._rollout.server = login_server(self._release.registry, output, self._client, self._place)
        starts_anew = self._release.starts_anew(self._plan.saved)
        self._builds.push(self._rollout, self._client, self._place, self._own.scratch, starts_anew=starts_anew)
        self._set_switch(on=True)

    def _set_switch(self, *, on: bool) -> None:
        """So that a plain apply agrees."""
        path = self._target.folder / str(self._release.switch)
        if self._release.switch:
            before = path.read_bytes() if path.exists() else b"images_pushed = false\n"
            after = re.sub(
                rb"(?m)^((?:\xef\xbb\xbf)?\s*images_pushed\s*=\s*)\S+", rb"\1true" if on else rb"\1false", before
            )
            if after != before:
                write_whole(path, after, self._own.scratch)

    def _choose(self) -> None:
        self._rollout.choose()
        if self._release.migration:
            self._console.say("No migration is undone: the old code must work with the data as it is now.")

    def _find_urls(self, *, from_outputs: bool) -> None:
        with self._step("Ask each address"):
            outputs = self._terraform.outputs() if from_outputs else {}
            own = self._rollout.addresses()
            for app in (item for item in self._deployment.all(d.App) if str(item.name) in own):
                url = self.result.urls[str(app.name)] = str(outputs.get(f"{app.label}_url") or own[str(app.name)])
                timeout = self._options.timeout
                if silence := ask_address(app, url, self._deployment, self._client, self._console, timeout):
                    self._report(silence)
