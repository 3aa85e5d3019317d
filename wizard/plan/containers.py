"""What apps, jobs and container groups have in common: a container, its secrets and its registry login."""

from wizard.answers import containers as asked
from wizard.answers.workloads import Workload
from wizard.azure import images
from wizard.deployment import Container, EnvVar, Login, Secret
from wizard.deployment.values import UNKNOWN, Attribute, Maybe, Origin, Variable, answer
from wizard.plan.consistency import report
from wizard.plan.services import pulls_by_identity
from wizard.plan.site import Site, identifier


def container(site: Site, said: asked.Runnable, at: Origin) -> Container:
    env = [
        EnvVar(at=here, origins={"name": here, "value": here, "secret": here}, name=name)
        for name in said.env
        for here in [at.child("env", name)]
    ]
    for variable, value in zip(env, said.env.values(), strict=True):
        if isinstance(value, str):
            variable.value = value
        else:
            variable.secret = value.secret
    return Container(
        at=at,
        name=said.name,
        registry=(site.registry or UNKNOWN) if said.registry else None,
        image=_image(site, said, at) if said.registry else said.image,
        cpu=said.cpu,
        memory=said.memory_gib,
        command=list(said.command),
        env=env,
        origins={} if said.memory else {"memory": at.child("cpu")},
    )


def _image(site: Site, said: asked.Runnable, at: Origin) -> str:
    """The name of an image in the project's registry, without the host."""
    registry, host = site.registry, images.named_host(said.image)
    if site.answers.registry.kind == "none":
        message = f"{said.name}'s image is said to be in the project's registry, but there is none."
        report(site, "registry-missing", at.child("registry"), message, "Choose a registry, or use a public image.")
    if not host:
        return said.image
    path = said.image.partition("/")[2]
    if registry and host not in (registry.name, f"{registry.name}{images.ACR_SUFFIX}".lower()):
        message = f"This image names the host {host}, but is said to be in the project's registry."
        report(site, "image-host", at.child("image"), message, f"Write {path}, or pull it from {host} as it is.")
    return path


def secret(site: Site, owner: Workload, said: asked.Secret, at: Origin) -> Secret:
    if not said.vault_secret:
        description = f"The secret {said.name} of {owner.name}."
        return Secret(at=at, name=said.name, value=Variable(identifier(f"{owner.name}_{said.name}"), description))
    if not site.vault:
        message = f"Secret {said.name} is read from a key vault, but none is given."
        report(site, "answer-missing", at.child("vault_secret"), message, "Give the vault's ID in key_vault.existing.")
    return Secret(
        at=at,
        name=said.name,
        vault=site.vault or UNKNOWN,
        vault_secret=said.vault_secret,
        identity=site.identity or UNKNOWN,
    )


def login(site: Site, containers: list[Container]) -> Login | None:
    """Only for a workload that pulls from the registry. `password` is set if it takes one."""
    registry = site.registry
    if not registry or not any(item.registry for item in containers):
        return None
    if pulls_by_identity(site):
        at = answer("registry", "auth")
        return Login(at=at, registry=registry, identity=site.identity)
    username: Maybe[str] = Attribute(registry, "admin_username")
    password: Maybe[str] = Attribute(registry, "admin_password")
    if not registry.azure:
        username = site.answers.registry.username or UNKNOWN
        password = Variable("registry_password", f"The password or token for {registry.name}.")
    at = answer("registry", "auth" if registry.azure else "username")
    return Login(at=at, registry=registry, username=username, password=password)
