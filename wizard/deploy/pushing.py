"""The images that a release builds: from what, with which builder, and into which registry."""

import os
import time
from pathlib import Path

from wizard import deployment as d
from wizard.azure import images
from wizard.deploy import builders, context
from wizard.deploy.console import Console, duration
from wizard.deploy.errors import Failure
from wizard.deploy.rollout import Rollout
from wizard.deployment.values import NotKnown
from wizard.folder.layout import repository_of
from wizard.release import Release
from wizard.subscription.client import Client
from wizard.subscription.errors import AzureError
from wizard.subscription.registry import Registry, Tasks
from wizard.subscription.resources import Locator, version_of
from wizard.subscription.target import Target
from wizard.wording import listing


class Builds:
    def __init__(
        self, release: Release, target: Target, console: Console, source: Path | None, builder: str | None
    ) -> None:
        """Raises Unusable if a Dockerfile or the wanted builder is missing."""
        self._release, self._folder, self._console = release, target.folder, console
        projects = [source] if source else _usual_projects(target)
        self._sources = {image.repository: context.locate(image.build, projects) for image in release.images}
        self._builder = builders.choose(builder) if self._sources else builders.REGISTRY

    def announce(self) -> None:
        how = "in the registry" if self._builder == builders.REGISTRY else f"with {self._builder}"
        for repository, source in self._sources.items():
            self._console.say(f"build {repository} from {source.where}, {how}")
            if gap := context.gap_in(source, self._folder, self._builder):
                file = os.path.relpath(gap.file)
                self._console.say(f"add {listing(gap.lines)} to {file}, to keep the state out of it")

    def push(self, rollout: Rollout, client: Client, place: Locator, scratch: Path, *, starts_anew: bool) -> None:
        for image in self._release.images:
            name, source = f"{image.repository}:{rollout.tag}", self._sources[image.repository]
            started = time.monotonic()
            self._console.say(f"building {name}")
            if gap := context.gap_in(source, self._folder, self._builder):
                gap.close()
            if self._builder == builders.REGISTRY:
                builders.build_in_registry(Tasks(client, self._registry_id(place)), source, name, self._console)
            else:
                builders.build_here(self._builder, source, name, rollout.registry, scratch, self._console)
            self._console.say(f"pushed {name} ({duration(time.monotonic() - started)})")
            rollout.name_build(image, starts_anew=starts_anew)
        self._need_unbuilt(rollout.registry)

    def _registry_id(self, place: Locator) -> str:
        assert self._release.registry
        try:
            return place.id(self._release.registry)
        except NotKnown as reason:
            raise Failure(f"The registry cannot be asked to build, as {reason}. Use Docker or Podman.") from None

    def _need_unbuilt(self, registry: Registry) -> None:
        absent = []
        for name in self._release.unbuilt:
            image = images.parse(name)
            try:
                if not registry.repository(image.path).manifest(image.digest or image.tag or "latest"):
                    absent.append(name)
            except AzureError as failure:  # A private registry is closed to us, and open to the apps.
                self._console.say(f"Not checked: whether the registry has {name}. {failure}")
        if absent:
            raise Failure(
                f"The registry lacks {listing(absent)}, and the answers do not say how to build that. Give each a "
                f"build.context and generate, or push it to {registry.server}."
            )


def _usual_projects(target: Target) -> list[Path]:
    folder, deployment = target.project.folder, target.review.deployment
    if deployment and deployment.pipeline and (root := repository_of(folder)):
        return [root]
    return [folder.resolve().parent, Path()]


def login_server(registry: d.Registry, output: str | None, client: Client, place: Locator) -> str:
    """Before the first apply there is no output, and the registry is one that exists already."""
    if output and not registry.existing:
        return output
    try:
        return str(client.get(place.id(registry), version_of(registry))["properties"]["loginServer"])
    except (NotKnown, KeyError):
        if not output:
            raise Failure("The registry's host is not known: the output registry_login_server is missing.") from None
        return output
