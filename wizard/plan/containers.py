"""What apps, jobs and container groups have in common: a container, its secrets and its registry login."""

from wizard.answers import containers as asked
from wizard.answers.mentions import Key, Sentence
from wizard.answers.references import SecretReference, TerraformReference, source_of
from wizard.answers.workloads import Workload
from wizard.azure import images
from wizard.deployment import Container, EnvVar, Login, Secret
from wizard.deployment.build import Build
from wizard.deployment.findings import SetAnswer, Severity
from wizard.deployment.values import UNKNOWN, Attribute, Maybe, Origin, Reference, Variable, answer
from wizard.plan import secrets
from wizard.plan.consistency import report
from wizard.plan.planner import Planner
from wizard.plan.registry_cache import pull_through_cache
from wizard.plan.services import pulls_by_identity


def container(planner: Planner, spec: asked.Runnable, at: Origin) -> Container:
    """The variables that come from services get their values later, in `supply`."""
    env = [variable(name, planner.source(at.child("env", name))) for name in spec.env]
    for item, value in zip(env, spec.env.values(), strict=True):
        if isinstance(value, SecretReference):
            item.secret = value.secret
        elif isinstance(value, TerraformReference):
            item.value = Reference(value.ref)
        else:
            item.value = value if isinstance(value, str) else UNKNOWN
    origins = {key: planner.source(at.child(key)) for key in ("image", "registry")}
    planned = Container(
        at=at,
        name=spec.name,
        registry=(planner.registry or UNKNOWN) if spec.registry else None,
        image=_image(planner, spec, at) if spec.registry else spec.image,
        cpu=spec.cpu,
        memory=spec.memory_gib,
        command=list(spec.command),
        args=list(getattr(spec, "args", ())),
        env=env,
        build=_build(spec),
        origins=origins if spec.memory else origins | {"memory": at.child("cpu")},
    )
    if getattr(spec, "image_owner", None) != "pipeline":
        pull_through_cache(planner, planned)
    return planned


def _build(spec: asked.Runnable) -> Build | None:
    if not isinstance(spec, Workload) or spec.build == spec.build.unanswered():
        return None
    return Build(spec.build.context or ".", spec.build.dockerfile, spec.build.target, spec.build.args)


def variable(name: str, at: Origin) -> EnvVar:
    return EnvVar(at=at, origins={"name": at, "value": at, "secret": at}, name=name)


def _image(planner: Planner, spec: asked.Runnable, at: Origin) -> str:
    """The name of an image in the project's registry, without the host."""
    registry, host = planner.registry, images.parse(spec.image).named_host
    if planner.answers.registry.kind == "none":
        message = f"{spec.name}'s image is said to be in the project's registry, but there is none."
        remedy = "Choose a registry, or use a public image."
        fix = SetAnswer(answer("registry", "kind"), "new", "Add a new registry")
        report(planner, "registry-missing", planner.source(at.child("registry")), message, remedy, fix=fix)
    if not host:
        return spec.image
    path = images.parse(spec.image).without_host
    if registry and host not in (registry.name, f"{registry.name}{images.ACR_SUFFIX}".lower()):
        message = f"This image names the host {host}, but is said to be in the project's registry."
        remedy = f"Write {path}, or pull it from {host} as it is."
        fix = SetAnswer(planner.source(at.child("image")), path, f"Use {path}")
        report(planner, "image-host", planner.source(at.child("image")), message, remedy, fix=fix)
    return path


def secret(planner: Planner, owner: Workload, spec: asked.Secret, at: Origin) -> Secret:
    """One that goes into a new vault is put there later, in `supply`."""
    at = planner.source(at)
    if not spec.vault_secret or planner.answers.key_vault.kind == "new":
        origins = {"value": at.child("ref")} if spec.ref else {}
        return Secret(at=at, name=spec.name, value=secrets.value_of(planner, spec, at), origins=origins)
    if spec.generate or spec.ref or source_of(spec):
        message = f"Secret {spec.name} has a value of its own, and is also to be read from an existing vault."
        remedy = "Remove one of the two. The wizard writes only to a vault that it creates."
        report(planner, "answer-ignored", at.child("vault_secret"), message, remedy, Severity.ERROR)
    if not planner.vault:
        message = f"Secret {spec.name} is read from a key vault, but none is given."
        remedy = Sentence("Give the vault's ID in ", Key(("key_vault", "existing")), ".")
        report(planner, "answer-missing", at.child("vault_secret"), message, remedy)
    return Secret(
        at=at,
        name=spec.name,
        vault=planner.vault or UNKNOWN,
        vault_secret=spec.vault_secret,
        identity=(planner.reads_whole_vault and planner.identity) or UNKNOWN,
    )


def login(planner: Planner, containers: list[Container]) -> Login | None:
    """Only for a workload that pulls from the registry. `password` is set if it takes one."""
    registry = planner.registry
    if not registry or not any(item.registry for item in containers):
        return None
    if pulls_by_identity(planner):
        return Login(at=answer("registry", "auth"), registry=registry, identity=planner.identity)
    username: Maybe[str] = Attribute(registry, "admin_username")
    password: Maybe[str] = Attribute(registry, "admin_password")
    if not registry.azure:
        username = planner.answers.registry.username or UNKNOWN
        password = Variable("registry_password", f"The password or token for {registry.name}.")
    at = answer("registry", "auth" if registry.azure else "username")
    return Login(at=at, registry=registry, username=username, password=password)
