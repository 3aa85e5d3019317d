"""What the user's own Terraform adds to a write: copies for the stages, rights for the pipeline, and findings."""

import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path

from wizard import hcl
from wizard.azure.names import GLOBAL_TYPES
from wizard.deployment import RoleAssignment
from wizard.deployment.findings import Finding, warning
from wizard.deployment.values import Reference
from wizard.project import own_rights
from wizard.project.outcome import files_in
from wizard.project.own_files import namespaces_in
from wizard.project.review import Review
from wizard.project.shared_files import PREFIX, copies, shared_files
from wizard.reader.views import origin


class OwnTerraform:
    """Made before any file is rendered, since it tells the stages what else they need."""

    def __init__(self, folder: Path, reviews: Mapping[str, Review], recorded: Mapping[str, str]) -> None:
        self._folder, self._recorded = folder, recorded
        self.shared = shared_files(folder, reviews, recorded)
        self.files: dict[str, str] = {}
        self.findings: dict[str, list[Finding]] = {stage: [] for stage in reviews}
        self._names: dict[tuple[str, ...], str] = {}
        for stage, review in reviews.items():
            self._add(stage, review)

    def _add(self, stage: str, review: Review) -> None:
        deployment = review.deployment
        assert deployment
        copied = dict(copies(stage, self.shared))
        self.files |= {posixpath.join(stage, name): text for name, text in copied.items()}
        if not copied and not deployment.pipeline:
            return
        instances = self._instances(stage, review, copied)
        own = [item for item in instances if item.where.file not in review.file_names]
        if copied:
            review.register_too(frozenset(namespaces_in(own)))
            self.findings[stage] += self._taken_names(stage, own)
        if deployment.pipeline:
            deployment.own_roles, found = own_rights.needs(deployment, own, instances)
            self.findings[stage] += found

    def _instances(self, stage: str, review: Review, copied: Mapping[str, str]) -> list[hcl.Instance]:
        """Of the stage as it will be, read where its own files are now. Empty if the user has written nothing."""
        assert review.deployment
        place = stage if review.origin is None else review.origin
        before = files_in(place, self._recorded)
        present = {path.name for pattern in ("*.tf", "*.tf.json") for path in (self._folder / place).glob(pattern)}
        refers = any(isinstance(role.scope, Reference) for role in review.deployment.all(RoleAssignment))
        if not copied and not refers and present <= {*before, *review.file_names}:
            return []
        overlay: dict[str, str | None] = dict.fromkeys(before)
        overlay |= {name: review.file(name) for name in review.file_names if name.endswith(".tf")}
        # Above the stages, the shared files are still there themselves.
        overlay |= {name: text for name, text in copied.items() if place or not name.startswith(PREFIX)}
        try:
            return hcl.load(self._folder / place, overlay=overlay).instances
        except hcl.LoadError:
            # The inspection of the folder says why.
            return []

    def _taken_names(self, stage: str, own: list[hcl.Instance]) -> Iterator[Finding]:
        for instance in (item for item in own if item.mode == "managed"):
            name, group = instance.body["name"].data, instance.body["resource_group_name"].data
            place = "" if instance.type in GLOBAL_TYPES else group
            if not isinstance(name, str) or not isinstance(place, str) or instance.body["name"].sensitive:
                continue
            if (first := self._names.setdefault((instance.address, place, name), stage)) != stage:
                message = f"{instance.address} is named {name} in {first} too, and Azure allows that name only once."
                remedy = "Put local.stage into its name, in the file above the stages."
                yield warning(origin(instance.where), message, remedy)._replace(rule="stages-share-name")
