"""From answers to a deployment. Every decision is made here."""

from wizard.plan.assemble import Planned, deployment_of, offers_of, plan, suggest_subnet
from wizard.plan.consistency import ANSWER_RULES
from wizard.plan.planner import Pins

__all__ = ["ANSWER_RULES", "Pins", "Planned", "deployment_of", "offers_of", "plan", "suggest_subnet"]
