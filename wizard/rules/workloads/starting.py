"""Whether a container can start and stay up, given its image and its command."""

import re

from wizard.azure import known_images, sources
from wizard.deployment import App, Container, ContainerGroup, Deployment, Hosted, Registry, Workload
from wizard.deployment.findings import SetAnswer, warning
from wizard.deployment.registry_cache import CacheRule
from wizard.deployment.values import gib, known, seen
from wizard.rules.common import ignores
from wizard.rules.engine import Findings, Topic, also
from wizard.rules.workloads.container_settings import (
    known_image,
    plain,
    public_path,
    sole_container,
    variables_of,
    words_of,
)
from wizard.wording import listing

rule = Topic("Images and commands").rule
_SHELL = re.compile(r"(\S*/)?(ba|da|a|z)?sh")
_ONE_WORD_SCRIPT = re.compile(r"-[a-z]*c [^\s$]+")
_OPERATORS = ("&&", "||", "|", ">", ">>", "2>&1", "&")
# Kubernetes fills in $(NAME), and nothing else.
_SHELL_VARIABLE = re.compile(r"(--?[\w.-]+=)?([\d.]*:)?\$\{?([A-Z][A-Z0-9_]*)\}?")
_FIRST_LINES = range(10)
_OTHER_PLATFORM = re.compile(r"\b(arm64(v8)?|arm32v\d|aarch64|nanoserver|windowsservercore|servercore)\b")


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


@rule("image-not-pushed", Workload, sources.apps_issue(646))
def image_not_pushed(workload: Workload, deployment: Deployment) -> Findings:
    """No workload starts from an image in a registry that the same apply creates.

    A new registry is empty, so the first apply fails with MANIFEST_UNKNOWN or "Operation expired".
    """
    wiring = deployment.wiring
    # A workload with a count is often switched on for a second apply.
    if (
        not workload.address
        or "[0]" in workload.address
        or any(wiring.waits(workload, item) for item in wiring.scripts)
    ):
        return
    for container in workload.all_containers():
        if (
            isinstance(registry := container.registry, Registry)
            and not registry.existing
            and not container.image_chosen
            and not _may_be_cached(container, registry, deployment)
        ):
            message = f"This image is in the {registry.title}, which is still empty when a first apply gets here."
            remedy = "Start from a public placeholder image, or create the registry and push to it before the workload."
            yield warning(container.origin("image"), message, remedy)
            return


def _may_be_cached(container: Container, registry: Registry, deployment: Deployment) -> bool:
    targets = [
        rule.target for rule in deployment.all(CacheRule) if rule.registry is registry or not known(rule.registry)
    ]
    image = container.image
    return any(not known(image) or not known(target) or image.startswith(target.rstrip("*")) for target in targets)


@rule("image-platform", Container, sources.CONTAINERS)
def image_platform(container: Container, deployment: Deployment) -> Findings:
    """An image is for linux/amd64, and does not need a privileged container.

    Azure runs nothing else, apart from Windows in a container group.
    """
    workload, image, at = deployment.owners[container], plain(container.image), container.origin("image")
    may_be_windows = isinstance(workload, ContainerGroup) and workload.windows is not False
    if (other := _OTHER_PLATFORM.search(image)) and not (may_be_windows and "server" in other[0]):
        yield warning(at, f"This image is built for {other[0]}, and cannot start here.", "Use its linux/amd64 build.")
    elif public_path(container) == "docker" and "dind" in image:
        message = "Docker in Docker needs a privileged container, which Azure does not give."
        yield warning(at, message, "Build images in the registry, with az acr build.")


@rule("image-stops", Container, known_images.SOURCE)
def image_needs(container: Container, deployment: Deployment) -> Findings:
    """A well-known image has the variables, arguments and memory without which it stops at once.

    Azure starts it again and again, and the revision never becomes ready.
    """
    if not (image := known_image(container)) or container.command:
        return
    name, at, variables = public_path(container), container.origin("image"), variables_of(container)
    for options in image.needs if variables is not None and container.args == [] else ():
        if not any(given.removesuffix("_FILE") in options for given in variables or ()):
            yield warning(at, f"{name} does not start for the first time without {options[0]}.", "Set that variable.")
    moved_by, hosted = image.unprivileged_port, isinstance(deployment.owners[container], Hosted)
    if moved_by and hosted and variables is not None and moved_by not in variables:
        message = f"{name} does not run as root, and may not listen on port 80 here."
        yield warning(at, message, f"Set {moved_by} and the ingress port to 8080.")
    if image.verbs and container.args == []:
        message = f"{name} prints its help and stops unless it is given {listing(image.verbs, 'or')}."
        yield warning(at, message, "Give that as its first argument.")
    if isinstance(container.memory, float) and container.memory < image.least_memory:
        message = f"{name} does not start with less than {gib(image.least_memory)} of memory."
        yield warning(container.origin("memory"), message, "Give it at least that.")


@also("image-stops", Workload)
def image_ends(workload: Workload, _: Deployment) -> Findings:
    restarted = isinstance(workload, App) or getattr(workload, "restart_policy", None) == "Always"
    # An image that a pipeline replaces need not stay up.
    restarted = restarted and not ignores(workload, "image")
    for container in seen(workload.containers) if restarted else ():
        if known_images.ENDING.fullmatch(name := public_path(container)) and words_of(container) == []:
            message = f"With no command, {name} ends at once, and is started again and again."
            yield warning(container.origin("image"), message, "Give it a command that keeps running, or use a job.")


@rule("command-form", Container, sources.apps_issue(1163))
def command_replaces_entry_point(container: Container, deployment: Deployment) -> Findings:
    """A command starts with a program, and uses a shell's syntax only inside the one script that follows `sh -c`.

    It replaces the image's entry point and no shell reads it, so the container fails with ContainerCreateFailure or
    does something else than was meant.
    """
    if not known(container.command) or not container.command or not isinstance(first := container.command[0], str):
        return
    image, at = known_image(container), container.origin("command")
    if first.startswith("-") or (image and first in image.verbs):
        message = "The command starts with an argument, but it replaces the image's entry point."
        hosted = isinstance(deployment.owners[container], Hosted)
        yield warning(at, message, "Move it to args." if hosted else "Put the image's own program first.")
    elif not first.strip() or ((first != first.strip(",[]'\"") or "," in first) and " " not in first.strip()):
        message = "The command's first entry is empty, or holds commas, quotes or brackets, so it names no program."
        yield warning(at, message, 'Write a list of plain words, like ["/bin/sh", "-c", "echo ready"].')


@also("command-form", Container)
def command_needs_shell(container: Container, _: Deployment) -> Findings:
    # Without a command, the image's own entry point may be a shell.
    if not container.command or not (words := words_of(container)):
        return
    at = container.origin("args" if container.args else "command")
    if not any(map(_SHELL.fullmatch, words)):
        if operator := next((word for word in words if word in _OPERATORS), None):
            remedy = 'Run the whole line as ["/bin/sh", "-c", "…"].'
            yield warning(at, f"No shell reads this command, so {operator} reaches the program as a word.", remedy)
        elif variable := next(filter(None, map(_SHELL_VARIABLE.fullmatch, words)), None):
            message = f"No shell reads this command, so ${variable[3]} is not filled in."
            yield warning(at, message, f'Write $({variable[3]}), or run the line as ["/bin/sh", "-c", "…"].')
    elif len(words) > 3 and _SHELL.fullmatch(words[0]) and _ONE_WORD_SCRIPT.fullmatch(" ".join(words[1:3])):
        message = "The shell runs only the entry after -c, and drops the rest of this command."
        yield warning(at, message, "Join all that follows -c into one entry.")


@rule("one-writer", App, sources.apps_issue(540))
def one_writer(app: App, _: Deployment) -> Findings:
    """An app that runs a database or a broker has exactly one replica.

    Each replica has data of its own, or damages what it shares, and at zero all that is not on a share is lost.
    """
    if not (container := sole_container(app)) or not app.ingress:
        return
    image, name = known_image(container), public_path(container)
    if not (image and image.data and image.tcp) or container.command:
        return
    if app.min_replicas == 0:
        message = f"{name} is stopped when it is idle, and loses what it holds."
        both = [SetAnswer(app.origin(key), 1) for key in ("min_replicas", "max_replicas")]
        yield warning(both[0].at, message, "Set both the minimum and the maximum replicas to 1.", both)
    elif known(app.max_replicas) and app.max_replicas > 1:
        message = f"Up to {app.max_replicas} replicas of {name} may run, and they are not one server."
        at = app.origin("max_replicas")
        yield warning(at, message, "Set the maximum replicas to 1, or use a managed service.", SetAnswer(at, 1))
