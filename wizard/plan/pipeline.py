"""The pipeline: what its bootstrap creates, and which images it builds."""

import hashlib
import posixpath
import re
from collections.abc import Sequence
from typing import Any, TypeVar

from wizard.answers.mentions import Sentence, beside, key_to
from wizard.azure import images, names
from wizard.deployment import (
    Backend,
    Container,
    ContainerGroup,
    Hosted,
    Identity,
    Job,
    Network,
    Resource,
    ResourceGroup,
    StorageAccount,
    Workload,
)
from wizard.deployment.build import Build, is_remote
from wizard.deployment.findings import SetAnswer, Severity, respelling
from wizard.deployment.pipeline import Built, Pipeline, released_tag
from wizard.deployment.values import Origin, Unique, answer, seen
from wizard.deployment.workloads import MIGRATION_JOB
from wizard.plan.consistency import report
from wizard.plan.planner import Planner, identifier
from wizard.wording import did_you_mean, listing, shown

_R = TypeVar("_R", bound=Resource)
_AT = answer("pipeline")
_NO_MIGRATION = "none"


def plan_pipeline(planner: Planner) -> Pipeline | None:
    spec = planner.answers.pipeline
    if spec.kind == "none":
        return None
    if not spec.repository:
        message = "The repository is needed, as Azure must know whom to trust."
        report(planner, "answer-missing", _AT.child("repository"), message, "Give it, like acme/shop.")
        return None
    home = _bootstrapped(planner, ResourceGroup, planner.named("rg", "pipeline"), "pipeline_group")
    pipeline = Pipeline(
        repository=spec.repository,
        branch=spec.branch,
        runner=list(spec.runner),
        wizard_source=spec.wizard_source,
        group=_hand_over_group(planner),
        home=home,
        state_account=_state_account(planner, spec.repository, home) if planner.answers.state.kind == "local" else None,
        deployer=_bootstrapped(planner, Identity, planner.named("id", "deploy"), "deployer", group=home),
        planner=_bootstrapped(planner, Identity, planner.named("id", "plan"), "planner", group=home),
        plans_pull_requests=spec.plan_pull_requests,
        environments=spec.environments,
        releases=_releases(planner),
        migration=_migration(planner),
        retired=_retired(planner),
    )
    _check_references(planner)
    _check_images(planner, pipeline)
    if not spec.runner:
        _check_reach(planner, pipeline)
    return pipeline


def backend_of(planner: Planner, pipeline: Pipeline | None) -> Backend | None:
    """The state storage that the bootstrap creates, if it does."""
    if not pipeline or not pipeline.state_account:
        return None
    account, key = str(pipeline.state_account.name), f"{planner.answers.name}.tfstate"
    return Backend(at=_AT, storage_account=account, container="tfstate", key=key)


def _bootstrapped(planner: Planner, model: type[_R], name: str, key: str, **settings: Any) -> _R:
    resource = model(name=name, at=_AT, label=key, location=planner.answers.location, **settings)
    planner.names.settle(resource, key)
    return resource


def _hand_over_group(planner: Planner) -> ResourceGroup | None:
    """Rights on a group cannot create that group, so the bootstrap does, and the deployment looks it up."""
    group = planner.group
    if not group or group.existing:
        return None
    created = ResourceGroup(name=group.name, at=group.at, origins=dict(group.origins), location=group.location)
    group.existing, group.location = True, None
    return created


def _state_account(planner: Planner, repository: str, home: ResourceGroup) -> StorageAccount:
    # A backend block takes no expressions, so the ending comes from the owner, whose name on GitHub is unique.
    seed = f"{repository.partition('/')[0].lower()}/{planner.answers.name}"
    ending = hashlib.sha256(seed.encode()).hexdigest()[: Unique.SUFFIX_LENGTH]
    stem = planner.names.compact("st", names.STORAGE_ACCOUNT.longest - len(ending))
    origins = {"name": answer("naming", "pattern")} if planner.answers.naming.pattern else {}
    return _bootstrapped(planner, StorageAccount, stem + ending, "state_account", group=home, origins=origins)


def _repository_of(image: object) -> str:
    return images.parse(str(image)).path


def _tag_of(image: object) -> str:
    return images.parse(str(image)).tag or "latest"


def _releases(planner: Planner) -> list[Built]:
    by_repository: dict[str, list[Hosted]] = {}
    for workload in planner.all(Hosted):
        if not workload.pipeline_owns_image:
            continue
        main = seen(workload.containers)[0]
        if not (main.registry and planner.registry and planner.registry.azure):
            message = f"The workflow does not release {workload.name}: it pushes only to the project's Azure registry."
            remedy = "Put the image there, let Terraform set it, or release it by other means."
            report(planner, "pipeline-image", workload.at.child("image_owner"), message, remedy)
        elif "@" in str(main.image):
            message = "The pipeline cannot build an image that has a given digest."
            report(planner, "pipeline-image", main.origin("image"), message, "Give it a tag instead.", Severity.ERROR)
        else:
            by_repository.setdefault(_repository_of(main.image), []).append(workload)
    unsaid = [name for name, same in by_repository.items() if not any(seen(item.containers)[0].build for item in same)]
    if len(unsaid) > 1:
        message = f"{listing(unsaid)} would all be built from the Dockerfile in the repository's root."
        at = by_repository[unsaid[-1]][0].at.child("build", "context")
        report(planner, "pipeline-image", at, message, "Say which folder each is built from.")
    built = [_released(planner, name, same) for name, same in sorted(by_repository.items())]
    return built + _built_for_groups(planner, set(by_repository))


def _built_for_groups(planner: Planner, released: set[str]) -> list[Built]:
    """A new image replaces a container group, so Terraform names it, and the pipeline only pushes that tag."""
    by_repository: dict[str, list[ContainerGroup]] = {}
    for group in planner.all(ContainerGroup):
        main = seen(group.containers)[0]
        if main.is_pushed and main.build and "@" not in str(main.image) and _repository_of(main.image) not in released:
            by_repository.setdefault(_repository_of(main.image), []).append(group)
    built = []
    for name, same in sorted(by_repository.items()):
        tags = {_tag_of(seen(item.containers)[0].image) for item in same}
        built.append(Built(name, _build(planner, name, same), [], sorted(tags), same[0].at))
    return built


def _released(planner: Planner, repository: str, workloads: list[Hosted]) -> Built:
    """Terraform creates them with a tag that follows this deployment's last good release, and never with an old one."""
    mains = [seen(item.containers)[0] for item in workloads]
    declared = {str(main.image) for main in mains}
    others = (item for workload in planner.all(Workload) for item in workload.all_containers() if item not in mains)
    fixed = {_tag_of(item.image) for item in others if item.registry and item.image in declared}
    for main in mains:
        main.image = f"{repository}:{released_tag(planner.answers.name)}"
    return Built(repository, _build(planner, repository, workloads), workloads, sorted(fixed), workloads[0].at)


def _retired(planner: Planner) -> list[str]:
    answers, new = planner.answers, planner.registry and not planner.registry.existing
    specs = (
        item for item in (*answers.apps, *answers.jobs) if new and item.registry and item.image_owner == "pipeline"
    )
    return [identifier(item.name) for item in specs if planner.keeps(f"image-trigger:{item.name}")]


def _build(planner: Planner, repository: str, workloads: Sequence[Workload]) -> Build:
    given = [(item.at.child("build"), seen(item.containers)[0].build) for item in workloads]
    builds = [(at, _from_the_root(planner, build, at)) for at, build in given if build]
    for at, build in builds:
        if build != builds[0][1]:
            message = f"{repository} is already built in another way."
            report(planner, "pipeline-image", at, message, "Keep one way, or rename one of the images.", Severity.ERROR)
    return builds[0][1] if builds else Build(".", None, None, {})


def _from_the_root(planner: Planner, build: Build, at: Origin) -> Build:
    def located(path: str, key: str) -> str:
        path = posixpath.normpath(path.replace("\\", "/"))
        if re.match(r"[/~]|[A-Za-z]:|\.\.(/|$)", path):
            message = f"The workflow has only the repository, and {shown(path)} is not in it."
            remedy = "Write the path from the repository's root."
            report(planner, "pipeline-image", at.child(key), message, remedy, Severity.ERROR)
        return path if path == "." else f"./{path}"

    if is_remote(build.context):
        return build
    dockerfile = build.dockerfile and located(build.dockerfile, "dockerfile")
    return build._replace(context=located(build.context, "context"), dockerfile=dockerfile)


def _migration(planner: Planner) -> Job | None:
    name, at = planner.answers.pipeline.migration, _AT.child("migration")
    jobs = {job.label: job for job in planner.all(Job)}
    if name is None:
        return _unnamed_migration(planner, [job for job in jobs.values() if job.trigger == "manual"])
    if name != _NO_MIGRATION and identifier(name) not in jobs:
        known = [job.name for job in planner.answers.jobs]
        message = f"There is no job named {name}."
        remedy = f"{did_you_mean(name, known)}Name a job, or write {_NO_MIGRATION}."
        report(planner, "answer-missing", at, message, remedy, fix=respelling(at, name, known))
    return None if name == _NO_MIGRATION else jobs.get(identifier(name))


def _unnamed_migration(planner: Planner, manual: list[Job]) -> Job | None:
    """A job that only sounds like one may undo migrations, and leaving the real one out would break the release."""
    if named := next((job for job in manual if job.label == MIGRATION_JOB), None):
        return named
    likely = [job for job in manual if "migrat" in job.label]
    if not likely:
        return None
    at, names = _AT.child("migration"), [planner.answers.jobs[int(job.at.path[1])].name for job in likely]
    remedy = f"Name the job that must run with each release, or write {_NO_MIGRATION}."
    if planner.keeps(f"migration:{','.join(names)}"):
        kept = likely[0] if len(likely) == 1 else None
        message = f"{names[0]} still runs" if kept else "No job runs"
        report(planner, "answer-missing", at, f"{message} with each release, unasked.", remedy, Severity.WARNING)
        return kept
    report(planner, "answer-missing", at, f"Is {listing(names, 'or')} the migration?", remedy)
    return None


def _check_references(planner: Planner) -> None:
    """The bootstrap is applied first, and cannot see the deployment's Terraform."""
    for resource in planner.resources:
        if not (address := resource.id and resource.id.reference):
            continue
        if resource is planner.group:
            message = f"The bootstrap grants rights on the resource group, and cannot know {address}."
            report(planner, "pipeline-rights", resource.at, message, "Give the group's name or ID.", Severity.ERROR)
        elif not isinstance(resource, Network) or resource.label == "hub":
            message = f"The bootstrap cannot know {address}, so it grants the pipeline rights only in its own group."
            remedy = f"If the {resource.NOUN} is elsewhere, give its ID here, or grant those rights by hand."
            report(planner, "pipeline-rights", resource.at, message, remedy)


def _check_images(planner: Planner, pipeline: Pipeline) -> None:
    built = {release.repository: release for release in pipeline.releases}
    is_empty = planner.registry and not planner.registry.existing
    released = {seen(item.containers)[0] for release in pipeline.releases for item in release.workloads}
    for workload in planner.all(Workload):
        for container in workload.all_containers():
            if not container.registry or container in released:
                continue
            release = built.get(_repository_of(container.image))
            if not release:
                if is_empty and container.is_pushed:
                    _report_unbuilt(planner, workload, container)
            elif not release.workloads:
                message = f"The workflow pushes {container.image} once, and never moves that tag."
                remedy = "To release a newer build, give it a new tag."
                report(planner, "pipeline-image", container.origin("image"), message, remedy, Severity.ADVICE)
            else:
                message = f"{container.name} stays at {container.image}, while the pipeline releases newer builds."
                main = isinstance(workload, Hosted) and container is seen(workload.containers)[0]
                remedy, fix = "Only an app's or job's main container is updated.", None
                if main:
                    fix = SetAnswer(workload.at.child("image_owner"), "pipeline")
                    remedy = Sentence("Set ", key_to(beside(fix.at.path), "pipeline"), ".")
                report(planner, "pipeline-image", container.origin("image"), message, remedy, fix=fix)


def _report_unbuilt(planner: Planner, workload: Workload, container: Container) -> None:
    message = f"The workflow does not build {container.image}, so a release stops until the new registry holds it."
    remedy = "Push it when the first release asks for it, and run that again."
    if isinstance(workload, ContainerGroup):
        remedy = "Say which folder it is built from, or push it when the first release asks for it."
    # Whoever gave the image to Terraform has chosen to push it.
    is_chosen = isinstance(workload, Hosted) and container is seen(workload.containers)[0]
    severity = Severity.ADVICE if is_chosen else Severity.WARNING
    report(planner, "pipeline-image", container.origin("image"), message, remedy, severity)


def _check_reach(planner: Planner, pipeline: Pipeline) -> None:
    at, hint = _AT.child("runner"), "give the labels of a runner in your network."
    if pipeline.releases and planner.registry and planner.registry.public is False:
        message = "GitHub's runners cannot reach the private registry, so the workflow cannot push to it."
        report(planner, "runner-cannot-reach", at, message, hint.capitalize())
    if planner.vault and planner.vault.public is False:
        message = "GitHub's runners cannot reach the private vault, though the workflow's own steps do not need to."
        remedy = f"For steps of your own that need it, {hint}"
        report(planner, "runner-cannot-reach", at, message, remedy, Severity.ADVICE)
    others = {
        "registry": pipeline.releases and planner.registry and planner.registry.existing,
        "state's storage account": not pipeline.state_account,
    }
    if unreached := [name for name, used in others.items() if used]:
        message = f"GitHub's runners reach the {listing(unreached)} only if the internet can."
        report(planner, "runner-cannot-reach", at, message, f"If not, {hint}", Severity.ADVICE)
