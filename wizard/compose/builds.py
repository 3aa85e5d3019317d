"""Each service's image: the one that it names, or one to build into the project's registry."""

import re
from pathlib import Path
from typing import Any

from wizard.answers.mentions import Sentence
from wizard.azure import images
from wizard.compose.files import path_from
from wizard.compose.forms import needs_variable
from wizard.compose.notes import app_key
from wizard.compose.service import Service
from wizard.compose.text import Text, text_in
from wizard.compose.variables import Context

_FIRST_TAG = "1"


def images_of(services: list[Service], context: Context) -> dict[Service, dict[str, Any]]:
    """Services that build the same thing share one image, as do those that name an image which another builds."""
    found: dict[Service, dict[str, Any]] = {}
    by_build: dict[str, dict[str, Any]] = {}
    by_name: dict[str, dict[str, Any]] = {}
    for service in (service for service in services if service.built):
        build = _build(service, context)
        image = {"image": f"{context.project}/{context.names[service]}:{_FIRST_TAG}", "registry": True, "build": build}
        found[service] = by_build.setdefault(repr(build or service.name), image)
        if name := service.text("image"):
            by_name.setdefault(name.removesuffix(":latest"), found[service])
        message = f"The image is {found[service]['image']}, in a new registry."
        remedy = "aca-wizard deploy builds and pushes it. The generated README says how to do that by hand."
        service.note("changed", service.at("build"), message, remedy)
    for service in services:
        if service not in found and (name := service.text("image")) is not None:
            found[service] = by_name.get(name.removesuffix(":latest")) or {"image": _image(name)}
    return found


def _image(name: Text) -> str:
    image = images.parse(name)
    if name.secrets or not (image.digest or "sha256:").startswith("sha256:"):
        raise name.at.refusal("This image's name holds a secret.", "Write [host/]repository:tag.")
    if name.unset and not image.is_valid:
        raise needs_variable(name, "This image's name")
    return str(name)


def _build(service: Service, context: Context) -> dict[str, Any] | None:
    given, at, files = service.tree("build"), service.at("build"), context.files
    source = given.get("context") or service.folder
    remote_secret = isinstance(source, Text) and (
        re.search(r"://[^/]*@", source) or context.passwords.spans(source, source.secrets)
    )
    if remote_secret or "dockerfile_inline" in given:
        why = "its address holds a login" if remote_secret else "its Dockerfile is written inline"
        service.note(
            "warning", at, f"The README cannot say how to build {service.name}: {why}.", "Build it as you do now."
        )
        return None
    build: dict[str, Any] = {"context": files.name(source) if isinstance(source, Path) else str(source), "args": {}}
    dockerfile = text_in(given, "dockerfile")
    if dockerfile and not isinstance(source, Path):
        build["dockerfile"] = files.name(path_from(files.folder, dockerfile))
    elif dockerfile and path_from(source, dockerfile) != source / "Dockerfile":
        build["dockerfile"] = files.name(path_from(source, dockerfile))
    if (target := text_in(given, "target")) and not target.secrets:
        build["target"] = str(target)
        if re.search(r"(?i)\b(dev|debug|test)", target):
            message = f"The stage {target} of this Dockerfile seems to be for development."
            remedy = Sentence("Set ", app_key("build.target"), " to the one for production.")
            service.note("warning", target.at, message, remedy)
    for name, value in service.build_args.items():
        if context.passwords.in_variable(name, value) or not re.fullmatch(r"(?a)[\w.-]+", name):
            what = name if name.isidentifier() else "This"
            message = f"{what} is a build argument that looks like a secret, and was not copied."
            service.note("left out", name.at, message, "Add it to the build command yourself.")
        else:
            build["args"][str(name)] = str(value)
            if re.match(r"(https?|wss?)://(localhost|127\.0\.0\.1)\b", value):
                problem = f"{name} builds an address on localhost into the image of {service.name}."
                service.obstacle(value.at, problem, "Give it the public address, or a path like /api.", "build")
    for key in given:
        if key in ("secrets", "ssh", "additional_contexts"):
            message = f"The README's build command lacks build.{key}."
            service.note("warning", key.at, message, "Add it to the command yourself.")
    return build
