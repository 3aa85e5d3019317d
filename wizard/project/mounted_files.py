"""Whether the files that the answers mount can be read by Terraform, and travel as secrets."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wizard import deployment as d
from wizard.azure.limits import MOUNTED_BYTES, MOUNTED_FILE_BYTES
from wizard.deployment.findings import Finding, Severity
from wizard.deployment.values import FromFiles, seen
from wizard.folder.layout import repository_of
from wizard.project.review import Review
from wizard.wording import shown

_IMAGE_OR_SHARE = "Copy it into the image, or upload it to a volume of kind files."


class Fault(NamedTuple):
    predicate: str
    """What is so of the file, like "is empty"."""
    remedy: str


def fault_of(path: Path) -> Fault | None:
    if os.path.isdir(path):  # noqa: PTH112 (Path's fails on an overlong name)
        return Fault("is a folder", "Mount each of its files, or use a volume of kind files.")
    if not os.path.isfile(path):  # noqa: PTH113
        return Fault("does not exist", "Create it, or mend the path.")
    try:
        with path.open("rb") as stream:
            content = stream.read(MOUNTED_FILE_BYTES + 1)
        if len(content) > MOUNTED_FILE_BYTES:
            return Fault(f"is too large: the limit is {MOUNTED_FILE_BYTES // 1024} KiB", _IMAGE_OR_SHARE)
        is_text = "\0" not in content.decode()
    except OSError as failure:
        return Fault(f"cannot be read: {failure.strerror}", "Check its permissions.")
    except UnicodeDecodeError:
        is_text = False
    if not is_text:
        return Fault("is binary, and Terraform reads only UTF-8 text", _IMAGE_OR_SHARE)
    return None if content else Fault("is empty, which Azure refuses", "Put a comment in it, or do not mount it.")


def check_files(review: Review, folder: Path, answers_elsewhere: Path | None) -> Iterator[Finding]:
    """Somebody else's answers must not send any file of this machine to an app, so each has to be in the project."""
    home = _real(folder) / review.stage
    project = _real(answers_elsewhere).parent if answers_elsewhere else _real(folder).parent
    project = repository_of(project if answers_elsewhere else folder) or project
    for workload in review.deployment.all(d.Hosted) if review.deployment else ():
        total = 0
        for source, secret in _of_workload(workload):
            path, fault = _real(home / source), None
            if not path.is_relative_to(project) and path not in _mounted_before(review, folder):
                fault = Fault("is outside the project", f"Move it into {project}.")
            elif not (fault := fault_of(path)) and (total := total + path.stat().st_size) > MOUNTED_BYTES:
                fault = Fault(f"takes this workload's files over {MOUNTED_BYTES // 1024} KiB", _IMAGE_OR_SHARE)
            if fault:
                message = f"The file {shown(os.path.relpath(os.path.normpath(home / source)))} {fault.predicate}."
                yield Finding(Severity.ERROR, secret.origin("value"), message, fault.remedy, "mounted-file")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _mounted_before(review: Review, folder: Path) -> list[Path]:
    last, home = review.history.last, _real(folder) / (review.origin or "")
    workloads = last.deployment.all(d.Hosted) if last else []
    return [_real(home / source) for workload in workloads for source, _ in _of_workload(workload)]


def _of_workload(workload: d.Hosted) -> list[tuple[str, d.Secret]]:
    return [(item.value.paths[0], item) for item in seen(workload.secrets) if isinstance(item.value, FromFiles)]
