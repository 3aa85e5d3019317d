"""The name, the region and the provider."""

from wizard.tui.steps.base import FormStep


class ProjectStep(FormStep):
    NAME = "Project"
    LEAD = "Every answer has a working default: ^n moves on."
    KEYS = (
        "name",
        "location",
        "provider",
        "provider_version",
        "tags",
        "resource_group",
        "logs",
        "state",
        "permissions",
    )
