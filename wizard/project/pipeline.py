"""The bootstrap folder and the workflow, for the stages that have a pipeline."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from wizard.answers.partial import name_of, spelled_out
from wizard.answers.stages import shared
from wizard.azure import github
from wizard.deployment import Provider
from wizard.deployment.build import is_remote
from wizard.deployment.findings import Finding, SetAnswer, advice, error, warning
from wizard.deployment.values import answer
from wizard.folder.layout import WORKFLOWS, path_in_repository, repository_of
from wizard.output import delivery
from wizard.output.stage import Stage
from wizard.project.extras import Extras
from wizard.project.review import Review
from wizard.wording import shown

_BACKEND = re.compile(r'^\s*(backend\s+"(?!local)|cloud\s*{)', re.MULTILINE)
_OURS = re.compile(r'container_name += "bootstrap"')


def extras(reviews: Mapping[str, Review], folder: Path, recorded: Mapping[str, str]) -> Extras:
    """`recorded` holds the files that the last run generated."""
    piped = [
        (name, review.deployment, review.deployment.pipeline)
        for name, review in reviews.items()
        if review.deployment and review.deployment.pipeline
    ]
    stages = [Stage(name, whole, own, piped[-1][2].branch, name == [*reviews][-1]) for name, whole, own in piped]
    left = list(_left_behind(reviews))
    if not stages:
        return Extras(findings=left)
    first = next(iter(reviews.values()))
    assert first.answers
    project = name_of(spelled_out(shared(first.design))) or first.answers.name
    workflow, path = f"deploy-{project}.yml", path_in_repository(folder) or "."
    # Outside a repository, the workflow waits in the folder itself.
    workflow_path = posixpath.join(*[".."] * len(PurePosixPath(path).parts), WORKFLOWS, workflow)
    provider, version = _provider(stages[0], recorded.get(delivery.VERSIONS_FILE))
    files = delivery.bootstrap_files(stages, provider, version, workflow, _keeper(stages, folder, recorded))
    files[workflow_path] = delivery.workflow_file(project, workflow, stages, path)
    changed = any(recorded.get(name) != text for name, text in files.items() if name.endswith(".tf"))
    steps = [f"cat {delivery.BOOTSTRAP}/README.md  # for an administrator, first"] if changed else []
    steps += [
        f"terraform -chdir={stage.name or '.'} {github.LOCK_COMMAND}"
        for stage in stages
        if _needs_locking(reviews[stage.name], folder, recorded)
    ]
    steps.append(f"git push  # once committed; {stages[0].pipeline.branch} deploys")
    return Extras(files, [*left, *_findings(stages, folder, workflow)], steps)


def _provider(first: Stage, written: str | None) -> tuple[Provider, int | None]:
    """The bootstrap keeps the provider that it began with: another would recreate the state's storage."""
    deployment = first.deployment
    provider: Provider = deployment.provider or "azurerm"
    if written:
        provider = "azapi" if "Azure/azapi" in written else "azurerm"
    return provider, deployment.provider_version or (4 if '"~> 4.' in (written or "") else 5)


def _keeper(stages: list[Stage], folder: Path, recorded: Mapping[str, str]) -> Stage | None:
    """The stage beside whose state the bootstrap keeps its own: the last, and then the same for as long as it lives."""
    texts = (path.read_text("utf-8", "replace") for path in (folder / delivery.BOOTSTRAP).glob("*.tf"))
    written = recorded.get(delivery.BACKEND_FILE, "")
    if not written and any(_BACKEND.search(text) and not _OURS.search(text) for text in texts):
        return None
    return next((stage for stage in stages if f'"{stage.deployment.name}.tfstate"' in written), stages[-1])


def _needs_locking(review: Review, folder: Path, recorded: Mapping[str, str]) -> bool:
    versions = posixpath.join(review.stage, "versions.tf")
    locked = (folder / review.stage / ".terraform.lock.hcl").exists()
    return not locked or recorded.get(versions) != review.file("versions.tf")


def _left_behind(reviews: Mapping[str, Review]) -> Iterator[Finding]:
    for name, review in reviews.items():
        answers, deployment, last = review.answers, review.deployment, review.history.last
        had = last and last.deployment.pipeline
        if not (answers and deployment and had) or deployment.pipeline:
            continue
        stages = (name,) if name else ()
        if deployment.has_placeholders:
            message = "If the pipeline has run, the next apply would put placeholders in place of its release."
            remedy = "First push your images under the tags in the answers, and set images_pushed to true."
            yield warning(answer("pipeline"), message, remedy)._replace(rule="pipeline-removed", stages=stages)
        needed = []
        if had.group and not answers.resource_group.existing:
            needed.append(f"resource_group: {{existing: {had.group.name}}}")
        if had.state_account and answers.state.kind == "local":
            needed.append(f"state: {{kind: azurerm, storage_account: {had.state_account.name}}}")
        if needed:
            message = "If the pipeline has run, its bootstrap made the resource group and the state's storage."
            found = warning(answer("pipeline"), message, f"To go on with them, give {' and '.join(needed)}.")
            yield found._replace(rule="pipeline-removed", stages=stages)


def _findings(stages: list[Stage], folder: Path, workflow: str) -> Iterator[Finding]:
    first = stages[0]
    for stage in stages:
        if stage.pipeline.repository.lower() != first.pipeline.repository.lower():
            message = f"{first.name} is deployed from {first.pipeline.repository}, and one workflow serves all stages."
            found = error(answer("pipeline", "repository"), message, "Give the repository once, for all of them.")
            yield found._replace(rule="pipeline-repository", stages=(stage.name,))
        yield from (
            found._replace(rule="pipeline-secrets", stages=(stage.name,) if stage.name else ())
            for found in _exposed(stage)
        )
    if root := repository_of(folder):
        yield from _without_dockerfile(stages, root)
    else:
        message = f"This folder is in no git repository, so the workflow is in its own {WORKFLOWS}/{workflow}."
        remedy = (
            "That is right if the folder becomes the repository's root. If you move it into a repository, "
            "generate again there, and the workflow goes to that repository's .github/workflows."
        )
        found = advice(answer("pipeline"), message, remedy)
        yield found._replace(rule="pipeline-repository", stages=tuple(filter(None, (stage.name for stage in stages))))


def _exposed(stage: Stage) -> Iterator[Finding]:
    if stage.plans_pull_requests and not stage.is_for_testing:
        at = answer("pipeline", "plan_pull_requests")
        message = f"Whoever can push a branch can read the state and the secrets of {stage.environment}."
        yield warning(at, message, "Plan pull requests only for a stage that holds nothing real.", SetAnswer(at, None))
    if stage.deployment.variables and not stage.pipeline.environments:
        message = "Without environments, a workflow on any branch can read the secrets that you give to GitHub."
        yield warning(answer("pipeline", "environments"), message, "Keep them in a key vault, or use environments.")


def _without_dockerfile(stages: list[Stage], root: Path) -> Iterator[Finding]:
    seen = set()
    for stage, image in ((item, built) for item in stages for built in item.pipeline.releases):
        name = posixpath.normpath(image.build.dockerfile or f"{image.build.context}/Dockerfile")
        if name not in seen and not is_remote(image.build.context) and not os.access(root / name, os.R_OK):
            seen.add(name)
            message = f"The workflow builds {image.repository} from {shown(name)}, which is not in the repository yet."
            remedy = "Add it before you push, or say where the image is built from."
            found = advice(image.at.child("build", "context"), message, remedy)
            yield found._replace(rule="pipeline-image", stages=(stage.name,) if stage.name else ())
