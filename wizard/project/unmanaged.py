"""What leaves the design and stays in Azure: on request, or because the answers now call them existing."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from wizard import deployment as d
from wizard.answers.partial import STAGES, name_of, spelled_out
from wizard.answers.saving import as_data
from wizard.answers.shape import shape
from wizard.deployment.compare import is_named, key, links_of
from wizard.deployment.findings import Finding, error, warning
from wizard.deployment.rule_register import declare
from wizard.deployment.values import answer
from wizard.forecast.effects import Effect, by_target
from wizard.kinds import kind_of, with_parents
from wizard.output.dialect import dialect_of
from wizard.plan import deployment_of
from wizard.plan.naming import key_of
from wizard.project.history import History, Run

RULE = declare(
    "unmanaged-store",
    "Running it again",
    "A store that was left in Azure is not deleted with what it lies in, nor created a second time.",
    "Deleting a resource group deletes all that is in it, and Azure has room for only one of a name.",
)


def _is_store(resource: d.Resource) -> bool:
    holds_data = kind_of(resource).loses and not isinstance(resource, d.Password | d.ResourceGroup | d.Environment)
    return bool(holds_data) or _is_service(resource)


def _is_service(resource: d.Resource) -> bool:
    return len(resource.at.path) == 2 and resource.at.path[0] == "services" and bool(kind_of(resource).access)


def _name_of(resource: d.Resource, run: Run) -> str:
    """What --stop-managing calls it."""
    return run.answers.services[int(resource.at.path[1])].name if _is_service(resource) else key_of(resource)


class Unmanaged:
    """For one stage."""

    def __init__(self, history: History, planned: d.Deployment, wanted: Collection[str]) -> None:
        self._history, self._planned, self._wanted = history, planned, wanted

    @cached_property
    def _leaving(self) -> dict[Any, d.Resource]:
        last, staying = self._history.last, {key(item) for item in self._planned.created}
        return {key(item): item for item in last.deployment.created if key(item) not in staying} if last else {}

    @cached_property
    def candidates(self) -> dict[str, d.Resource]:
        """By name, the stores that leave the design, without those that leave with another."""
        last, leaving = self._history.last, self._leaving
        stores = [item for item in leaving.values() if _is_store(item)]
        outermost = (item for item in stores if not any(other in stores for other in with_parents(item)[1:]))
        return {_name_of(item, last): item for item in outermost} if last else {}

    @cached_property
    def kept(self) -> dict[str, d.Resource]:
        """Those that this run lets go of."""
        existing = [item for item in self._planned.resources if item.existing] if self._leaving else []

        def is_now_existing(was: d.Resource) -> bool:
            alike = [item for item in existing if type(item) is type(was)]
            if isinstance(was, d.ResourceGroup):
                if self._planned.pipeline and self._planned.pipeline.group:
                    return False  # The bootstrap takes it over.
                if alike and self._planned.provider == "azapi":
                    return True  # Even if it gives way to another, since its guard goes with its block.
            return any(item.label == was.label if _is_service(was) else is_named(was, str(item.name)) for item in alike)

        stores = {name: item for name, item in self.candidates.items() if name in self._wanted or is_now_existing(item)}
        others = [item for item in self._leaving.values() if not _is_store(item) and is_now_existing(item)]
        for item in others:  # An environment, for one, does not outlive its subnet.
            needed = [link for part in self._with_parts(item) for link in links_of(part) if link is not part.group]
            others += [link for link in dict.fromkeys(needed) if key(link) in self._leaving and link not in others]
        return stores | {key_of(item): item for item in others}

    def _with_parts(self, resource: d.Resource) -> list[d.Resource]:
        if isinstance(resource, d.ResourceGroup):
            return [resource]
        return [item for item in self._leaving.values() if resource in with_parents(item)]

    @cached_property
    def addresses(self) -> dict[str, list[str]]:
        """By name, for this run's and for earlier ones, since nothing tells whether those were applied."""
        found = dict(self._history.pins.unmanaged)
        # In the middle of a provider switch, the state may have either provider's address.
        runs = list(filter(None, (self._history.last, self._history.before_switch)))
        for name, store in self.kept.items():
            whole = self._with_parts(store)
            dialects = [dialect_of(run.deployment) for run in runs]
            found[name] = sorted({address for tf in dialects for item in whole for address in tf.addresses(item)})
        if not found:
            return {}
        tf = dialect_of(self._planned)
        handed_over = self._planned.pipeline and self._planned.pipeline.group
        ours = [*self._planned.created, *([handed_over] if handed_over else [])]
        declared = {address for item in ours for address in tf.addresses(item)}
        return {
            name: rest for name, all_of in found.items() if (rest := [item for item in all_of if item not in declared])
        }

    def offered(self, effects: list[Effect]) -> list[Effect]:
        """With the way to keep each store that would be destroyed, and with what this run lets go of."""
        last, ending = self._history.last, by_target(effects, "replace", "destroy")
        if not last:
            return effects
        offers = {key(store): name for name, store in self.candidates.items()}
        services = {key(item): _name_of(item, last) for item in last.deployment.created if _is_service(item)}
        earlier: dict[Hashable, d.Resource] = {key(item): item for item in last.deployment.created}

        def with_offer(effect: Effect) -> Effect:
            was = earlier.get(effect.target)
            if not was or not effect.destructive or any(key(item) in ending for item in with_parents(was)[1:]):
                return effect
            if effect.action == "destroy" and (name := offers.get(key(was))):
                advice = f"to keep it in Azure, pass --stop-managing {name}"
                if _is_service(was) and any(
                    type(new.resource) is type(was) for new in by_target(effects, "add").values()
                ):
                    advice += f"; if it was only renamed, give it renamed_from: {name}"
                return replace(effect, advice=(*effect.advice, advice), keep_as=name)
            if name := services.get(key(was)):
                advice = f"to keep it, add the new one under another name, and pass --stop-managing {name}"
                return replace(effect, advice=(*effect.advice, advice))
            return effect

        dialect = dialect_of(last.deployment)
        forgotten = [
            Effect("forget", store, dialect.address(store), remark=self._remark(store)) for store in self.kept.values()
        ]
        agreed = self._served_the_kept(last)
        return [
            *forgotten,
            *(
                replace(item, agreed=True) if item.action == "destroy" and item.target in agreed else with_offer(item)
                for item in effects
            ),
        ]

    def _remark(self, store: d.Resource) -> str:
        if not _is_store(store):
            return "it stays in Azure"
        remark = "it stays in Azure with its data, and is still billed"
        if isinstance(password := getattr(getattr(store, "password", None), "resource", None), d.Password):
            remark += "; its password leaves the state, so reset it in Azure" if key(password) in self._leaving else ""
        return remark

    def _served_the_kept(self, last: Run) -> set[Any]:
        """What was there only for the services that are let go of on request, such as their endpoints and roles."""
        names = self.kept.keys() & set(self._wanted)
        rest = shape(without_services(as_data(last.answers), names)).answers if names else None
        if not rest:
            return set()
        return self._leaving.keys() - {key(item) for item in deployment_of(rest, last.pins).created}

    def findings(self, effects: list[Effect]) -> Iterator[Finding]:
        ending, earlier = by_target(effects, "replace", "destroy"), self._history.pins.unmanaged
        for name, store in self.kept.items():
            if holder := next((item for item in with_parents(store)[1:] if key(item) in ending), None):
                message = f"{name} cannot stay in Azure, since this change deletes the {holder.title} that it is in."
                remedy = "Let go of it in a run of its own, and move it elsewhere before you make the other changes."
                yield error(answer("name"), message, remedy)._replace(rule=RULE.id)
        for name in earlier:
            if name not in self.addresses:
                message = f"{name} was left in Azure. If that has been applied, Terraform will find its name taken."
                remedy = "Give its ID as existing, or import it, or choose another name."
                yield warning(answer("services"), message, remedy)._replace(rule=RULE.id)
            elif any(isinstance(effect.resource, d.ResourceGroup) for effect in ending.values()):
                message = f"{name} was left in the resource group, which this change deletes."
                yield warning(answer("name"), message, "Move it to another group first.")._replace(rule=RULE.id)


def without_services(data: Any, names: Collection[str]) -> Any:
    """The design without these services, in every stage and in what each workload uses."""

    def without(answers: Any) -> Any:
        if not isinstance(answers, Mapping):
            return answers
        rest = {part: _workloads(value, names) for part, value in answers.items()}
        if isinstance(services := rest.get("services"), list) and services:
            rest["services"] = [item for item in services if name_of(item) not in names]
            # In a stage, an empty list would take all the shared services away.
            if not rest["services"]:
                del rest["services"]
        if isinstance(stages := rest.get(STAGES), dict):
            rest[STAGES] = {stage: without(own) for stage, own in stages.items()}
        return rest

    return without(spelled_out(data, typed=True))


def _workloads(items: Any, names: Collection[str]) -> Any:
    if not isinstance(items, list):
        return items
    return [
        item | {"uses": [name for name in item["uses"] if name not in names]}
        if isinstance(item, dict) and isinstance(item.get("uses"), list)
        else item
        for item in items
    ]
