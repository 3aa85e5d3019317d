"""Azure's rules, as pure functions of a deployment. None gives a verdict on a value that it cannot know."""

from importlib import import_module

from wizard.rules.engine import RULES, Checked, Rule, check, order

# Importing a topic registers its rules.
_TOPICS = """
    subnets profiles regions containers identities dns registries secrets ingress revisions scaling volumes
    egress security_groups groups names azurerm spelling reading
"""
for _topic in _TOPICS.split():
    import_module(f"{__name__}.{_topic}")

__all__ = ["RULES", "Checked", "Rule", "check", "order"]
