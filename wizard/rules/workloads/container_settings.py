"""What a container is told by its image, its variables and its command."""

from wizard.azure import images, known_images
from wizard.azure.known_images import KnownImage
from wizard.deployment import Container, EnvVar, Workload
from wizard.deployment.values import Maybe, Partly, known


def public_path(container: Container) -> str:
    """The path of its image, if that is known to be a public one. Its tag need not be known."""
    image = container.image
    if isinstance(image, Partly) and images.parse(image.pieces[0]).tag is not None:
        image = image.pieces[0]
    return known_images.path_of(image) if isinstance(image, str) and container.registry is None else ""


def known_image(container: Container) -> KnownImage | None:
    return known_images.IMAGES.get(public_path(container))


def words_of(container: Container) -> list[str] | None:
    """Its command and arguments, or None if any is not known."""
    command, args = container.command, container.args
    if known(command) and known(args) and all(map(known, [*command, *args])):
        return [*command, *args]
    return None


def variables_of(container: Container) -> dict[str, EnvVar] | None:
    """By name, or None if any name is not known."""
    if not known(container.env) or not all(known(item.name) for item in container.env):
        return None
    return {str(item.name): item for item in container.env}


def plain(value: Maybe[str] | None) -> str:
    """The text that is known of a value, with … for the rest."""
    return str(value) if isinstance(value, (str, Partly)) else "" if value is None else "…"


def sole_container(workload: Workload) -> Container | None:
    """With a sidecar, it cannot be told which container listens on a port."""
    return workload.containers[0] if known(workload.containers) and len(workload.containers) == 1 else None
