"""Tells a copy of a folder, which is to become a second deployment, from the one deployment being renamed."""

from collections.abc import Iterator
from dataclasses import replace

from wizard.deployment import Deployment, ResourceGroup
from wizard.deployment.compare import differences
from wizard.deployment.findings import Finding, error
from wizard.deployment.rule_register import declare
from wizard.deployment.values import answer
from wizard.forecast.causes import NewSubscription, StateMoves
from wizard.forecast.effects import Effect
from wizard.inspection.root_module import RootModule

COPY = declare(
    "copy-shares-state",
    "Running it again",
    "A new deployment has its own state and its own names.",
    "With the original's state, the first apply destroys the original.",
)


def state_moves(effects: list[Effect]) -> bool:
    return any(isinstance(effect.cause, StateMoves) for effect in effects)


def question(was: Deployment | None, planned: Deployment, effects: list[Effect]) -> str:
    """Empty if nothing suggests a copy."""
    if was and was.name != planned.name and any(effect.destructive for effect in effects):
        return f"Is {planned.name} a new deployment beside {was.name}, or is it {was.name} renamed?"
    replaced = [effect for effect in effects if effect.action == "replace"]
    if replaced and (state_moves(effects) or any(isinstance(effect.cause, NewSubscription) for effect in replaced)):
        return "Is this a new deployment beside the one that the folder held, or does it replace that one?"
    return ""


def without_advice(effect: Effect) -> Effect:
    """Migrating a copy's state is what destroys the original."""
    return replace(effect, cause=StateMoves(perhaps_a_copy=True)) if isinstance(effect.cause, StateMoves) else effect


def shared_with_original(before: RootModule, after: RootModule) -> Iterator[Finding]:
    if after.backend and not any(differences(before.backend, after.backend)):
        message = f"The state {after.backend.key} is the original's, so an apply would destroy the original."
        yield error(answer("state", "key"), message, "Give the new deployment its own key.")._replace(rule=COPY.id)
    if before.subscription == after.subscription and (same := _placed(before) & _placed(after)):
        message = f"The {min(same)[0]} is the original's too, so Azure or Terraform would refuse to create it."
        remedy = "Give the new deployment its own name, resource group or subscription."
        yield error(answer("name"), message, remedy)._replace(rule=COPY.id)


def _placed(module: RootModule) -> set[tuple[str, str]]:
    return {
        (item.title, str(getattr(item.group, "name", "")))
        for item in module.deployment.created
        if isinstance(item.name, str) and (item.group or isinstance(item, ResourceGroup))
    }
