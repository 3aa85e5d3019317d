"""Whether Terraform leaves alone what a release from outside has set."""

from wizard.azure import known_images
from wizard.deployment import Deployment, Hosted
from wizard.deployment.findings import warning
from wizard.deployment.values import seen
from wizard.rules.engine import Findings, Topic
from wizard.rules.workloads.container_settings import public_path

rule = Topic("Images and commands").rule
_FIRST_LINES = range(10)


@rule("placeholder-returns", Hosted, "https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle")
def placeholder_returns(workload: Hosted, _: Deployment) -> Findings:
    """A workload that starts from a placeholder and gets its image from a pipeline has the image in ignore_changes.

    Otherwise the next apply after a release puts the placeholder back.
    """
    left_alone = any(path.startswith(("all", "template", "body")) for path in workload.ignored)
    if not workload.address or left_alone or not seen(workload.logins) or len(seen(workload.containers)) != 1:
        return
    container = seen(workload.containers)[0]
    at = container.origin("image")
    # A plan on its own has no lines, and does not tell what is ignored.
    if not at.line or any(item.registry for item in workload.all_containers()):
        return
    # An image that is set elsewhere is a variable's default, and Terraform itself may be how it is released.
    written_here = at.file == container.at.file and at.line - (container.at.line or 0) in _FIRST_LINES
    if public_path(container) in known_images.PLACEHOLDERS and written_here and not container.image_chosen:
        message = f"The {workload.title} has a registry login, but each apply sets its image to this placeholder."
        yield warning(at, message, "Put the image in ignore_changes, or take it from a variable.")
