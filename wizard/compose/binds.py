"""Sorts a service's bind mounts and configs into settings, data, code and what belongs to the machine."""

import os
import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from wizard.azure.limits import MOUNTED_BYTES
from wizard.compose import roles
from wizard.compose.files import WIDEN, Files, is_file, is_folder, path_from
from wizard.compose.forms import Mount
from wizard.compose.service import Service, SettingsFile
from wizard.compose.text import Place, Text, Tree, tree_in
from wizard.project.mounted_files import fault_of
from wizard.wording import listing

MOST_FILES = 30
_LONGEST_LINE = 2000
_CLOCK = re.compile(
    r"/etc/(localtime|timezone|TZ|passwd|group|hosts|machine-id)|/usr/share/zoneinfo.*|/etc/ssl/certs.*"
)
_MACHINE = re.compile(r"/|/(proc|sys|dev|run|var/run|lib/modules|var/lib/docker|tmp/\.X11-unix)(/.*)?|/var/log")
_CACHE = re.compile(r"node_modules|\.?venv|vendor|\.(m2|gradle|npm|cache|composer|nuget|next|git)|__pycache__")
_DATA = re.compile(
    r"(?i)(.*[-_.])?(data\w*|uploads?|media|storage|store|logs?|db|database|backups?|cache|te?mp|files|volumes?|state"
    r"|downloads?|exports?|consume|library|attachments|output|instance|var)([-_.].*)?"
)
_SETTINGS = re.compile(
    r"(?i)(^|[/._-])(etc|conf\w*|cfg|settings|provisioning|templates|certs?|ssl|dashboards)($|[/._-])"
)
_CODE = re.compile(r".*\.(py|[cm]?js|[jt]sx|ts|vue|php|rb|go|rs|java|kt|cs|exs?|jar)")
_MANIFEST = re.compile(r"(package|composer)\.json|pyproject\.toml|Gemfile|go\.mod|Cargo\.toml|pom\.xml|manage\.py")
_FILE_NAME = re.compile(r"(?i).*\w\.(?!d$)[a-z][a-z0-9]{0,9}|\.env.*|\w+file|\.htaccess")
_DATABASE_FILE = re.compile(r"(?i).*\.(db|sqlite3?)")
_PRODUCTION = re.compile(r"(?i)(?=.*(prod|release|deploy))(.*dockerfile.*|.*compose.*\.ya?ml)")
# The image's own default.conf would answer first, and only a file at its very path hides it.
_NGINX_SITES, _NGINX_DEFAULT = "/etc/nginx/conf.d", "default.conf"
_COPY_IT = "Build an image that copies it in, and name that under build."


class Binds:
    def __init__(self, files: Files, top: Tree) -> None:
        self.files, self.top = files, top
        self._lines: dict[Path, list[Text]] = {}

    def sort(self, service: Service) -> None:
        """Fills in its `files`, `shares` and `routes`."""
        for mount in service.mounts:
            mount = self._as_declared(mount)
            if mount.kind == "bind" and mount.target.startswith("/") and mount.target.isprintable():
                self._bind(service, mount)
            else:
                service.shares.append(mount)
        for target, name in service.tree("configs").items():
            if isinstance(file := tree_in(self.top, "configs", name).get("file"), Path):
                self._file(service, Mount(name.at, "bind", "", str(target)), file)
            else:
                fix = f"Save it as a file, and add that to the files of {service.name}."
                problem = f"The config {name} is no file, so nothing is mounted at {target}."
                service.obstacle(name.at, problem, fix, "files")
        service.files = list({file.target: file for file in service.files}.values())
        for path in dict.fromkeys([*(file.source for file in service.files), *self._built_in(service)]):
            service.routes += self.lines(path)

    def lines(self, path: Path) -> list[Text]:
        """Of a text file that is within the limit, without its comments."""
        if path not in self._lines:
            name, lines = self.files.name(path), enumerate(path.read_text("utf-8-sig").splitlines(), 1)
            bare = ((number, re.sub(r"(^|\s)(#|//\s).*|^\s*;.*", "", line[:_LONGEST_LINE])) for number, line in lines)
            self._lines[path] = [Text(line, Place(name, number)) for number, line in bare if line.strip()]
            self.files.count(Place(name, 1), 0, len(self._lines[path]) // 10)
        return self._lines[path]

    def _as_declared(self, mount: Mount) -> Mount:
        """A named volume can be a bind mount in disguise."""
        options = tree_in(self.top, "volumes", mount.source, "driver_opts") if mount.kind == "volume" else {}
        if options.get("type") == "tmpfs":
            return mount._replace(kind="tmpfs")
        is_bind = "bind" in str(options.get("o")) and isinstance(options.get("device"), Text)
        return mount._replace(kind="bind", source=options["device"]) if is_bind else mount

    def _built_in(self, service: Service) -> Iterator[Path]:
        """The settings that a proxy's own Dockerfile copies."""
        for source, target in service.dockerfile.copies if service.software.role == "proxy" else ():
            if service.context and _SETTINGS.search(target) and self.files.holds(path := service.context / source):
                found = islice(walk(path), MOST_FILES) if is_folder(path) else [path]
                yield from filter(self.files.holds_text, found)

    def _bind(self, service: Service, mount: Mount) -> None:
        source, target = mount.source.rstrip("/") or mount.source, mount.target
        if _CLOCK.fullmatch(source):
            message = f"{target} is the image's own, and the clock is in UTC."
            return service.note("left out", mount.at, message, "For another time zone, set TZ.")
        if roles.DOCKER_SOCKET in source or _MACHINE.fullmatch(source):
            what = "the Docker socket" if roles.DOCKER_SOCKET in source else f"the machine's {source}"
            fix = "Remove this service, or turn off what it does with that."
            return service.obstacle(mount.at, f"{service.name} mounts {what}, and Azure gives no access to it.", fix)
        # An empty source comes from a variable that is not set, which mostly names a folder for data.
        path = path_from(mount.folder, Text(re.sub(r"^/(?=\.)", "", source) or "/unset", mount.at))
        inside = self.files.holds(path)
        if _CACHE.fullmatch(path.name) or (self._image_has(service, path) and not self._is_data(path, target)):
            elsewhere = not any(
                f"{to}/".startswith(f"{target}/") or target.startswith(f"{to}/") for to in service.dockerfile.filled
            )
            if elsewhere and service.built and f"{target}/" in " ".join(service.words):
                problem = f"The command of {service.name} names {target}, and its image has the code in another folder."
                return service.obstacle(mount.at, problem, "Name the image's own path there.", "args")
            message = f"Nothing is mounted at {target}: the image has its own copy."
            return service.note("left out", mount.at, message, "Build the image again after a change.")
        if is_file(path) if inside and os.path.lexists(path) else _FILE_NAME.fullmatch(posixpath.basename(target)):
            return self._file(service, mount, path)
        is_source = (
            path.name in ("src", "app", "code")
            and (service.built or not is_folder(path))
            and not _DATA.fullmatch(posixpath.basename(target))
        )
        if self.files.folder.is_relative_to(path) or path == service.context or is_source:
            return self._code(service, mount)
        if not inside and mount.source.startswith(".") and not self._is_data(path, target):
            problem = f"What is mounted at {target} is outside the project's folder."
            return service.obstacle(mount.at, problem, WIDEN, "files")
        return self._folder(service, mount, path, list(islice(walk(path), 10 * MOST_FILES)) if inside else [])

    def _folder(self, service: Service, mount: Mount, path: Path, held: list[Path]) -> None:
        name, target = self.files.name(path), mount.target
        is_settings = bool(_SETTINGS.search(target) or _SETTINGS.search(path.name))
        is_code = any(
            _MANIFEST.fullmatch(file.name) or (_CODE.fullmatch(file.name) and not is_settings) for file in held
        )
        is_data = self._is_data(path, target) and not (is_settings and held and not _DATA.fullmatch(path.name))
        if not held or (is_data and not mount.read_only):
            self._share(service, mount, path)
            if held:
                message = f"The share at {target} starts without the files that are in {name} now."
                service.note("warning", mount.at, message, "Upload them with az storage file upload-batch.")
            elif mount.read_only or (service.software.role == "proxy" and target.startswith("/etc/")):
                problem = f"{service.name} reads {target}, and the project has no files for it."
                service.obstacle(mount.at, problem, "Add them to its files, or upload them to the share.", "files")
        elif is_code:
            self._code(service, mount)
        elif len(held) > MOST_FILES or not all(map(self.files.holds_text, held)):
            self._share(service, mount, path)
            problem = f"{name} holds binary, large or many files, and its share at {target} starts empty."
            fix = "Upload them with az storage file upload-batch, or copy them into the image."
            service.obstacle(mount.at, problem, fix, "volumes")
        else:
            targets = {f"{target}/{file.relative_to(path).as_posix()}": file for file in held}
            for place, file in _hiding_the_default(targets, target).items():
                self._file(service, mount._replace(target=place), file)
            if not mount.read_only and target == "/config":
                # Images that use this path keep their state there too.
                self._share(service, mount, path)

    def _share(self, service: Service, mount: Mount, path: Path) -> None:
        name = self.files.name(path) if self.files.holds(path) else path.as_posix()
        service.shares.append(mount._replace(source=name if mount.source else mount.target))

    def _file(self, service: Service, mount: Mount, path: Path) -> None:
        at, target = mount.at, mount.target
        if _DATABASE_FILE.fullmatch(path.name):
            problem = f"{target} is a database in a file of its own, and only a whole folder can be kept."
            service.obstacle(at, problem, "Move it into a folder, and mount a volume of kind files there.", "volumes")
        elif not self.files.holds(path):
            problem = f"The file that is mounted at {target} is outside the project's folder."
            service.obstacle(at, problem, WIDEN, "files")
        elif fault := fault_of(path):
            service.obstacle(at, f"{self.files.name(path)}, for {target}, {fault.predicate}.", fault.remedy, "files")
        elif sum(file.stat().st_size for file in (path, *(item.source for item in service.files))) > MOUNTED_BYTES:
            problem = f"The files of {service.name} are over the limit of {MOUNTED_BYTES // 1024} KiB together."
            service.obstacle(service.at("volumes"), problem, _COPY_IT, "files")
        else:
            service.files.append(SettingsFile(at, path, target))

    def _code(self, service: Service, mount: Mount) -> None:
        if service.built and not service.dockerfile.base:
            message = f"Nothing is mounted at {mount.target}, and the Dockerfile was not read."
            service.note("left out", mount.at, message, "Make sure that it copies the code.")
            return
        problem = f"The code of {service.name} is only in the bind mount at {mount.target}, and its image has no copy."
        fix = f"Add COPY for it to the Dockerfile of {service.name}." if service.built else _COPY_IT
        fix = for_production(service, self.files) or fix
        service.obstacle(mount.at, problem, fix, "build" if service.built else "image")

    def _is_data(self, path: Path, target: str) -> bool:
        is_root = self.files.folder.is_relative_to(path)
        named_so = _DATA.fullmatch(path.name) or _DATA.fullmatch(posixpath.basename(target))
        if is_root or (is_file(path) and not _DATABASE_FILE.fullmatch(path.name)):
            return False
        if not self.files.holds(path):
            return bool(named_so)
        held = list(islice(walk(path), MOST_FILES))
        if any(_MANIFEST.fullmatch(file.name) or file.name == "__init__.py" for file in held):
            return False
        return bool(named_so or target.startswith("/var/lib/") or not held)

    def _image_has(self, service: Service, path: Path) -> bool:
        if not (context := service.context) or (is_file(path) and _SETTINGS.search(path.name + ".")):
            return False
        if path.name.startswith(".env"):
            return False
        if context.is_relative_to(path):
            # Copying only the list of dependencies does not bring the code along.
            return any(_is_more_than_a_manifest(context, source) for source, _ in service.dockerfile.copies)
        if not path.is_relative_to(context):
            return False
        name = path.relative_to(context).as_posix()
        return any(
            source == "."
            or fnmatchcase(f"{name}/", f"{source}/*")
            or (source.startswith(f"{name}/") and _is_more_than_a_manifest(context, source))
            for source, _ in service.dockerfile.copies
        )


def for_production(service: Service, files: Files) -> str | None:
    """How to use what the project has for production, if it has anything."""
    folders = dict.fromkeys(filter(None, [files.folder, service.folder, service.context]))
    beside = [path for folder in folders if files.holds(folder) for path in _listed(folder)]
    found = [files.name(path) for path in beside if _PRODUCTION.fullmatch(path.name)]
    own = str(service.tree("build").get("dockerfile") or "Dockerfile")
    if service.context and "dev" in own.lower() and is_file(service.context / "Dockerfile"):
        found.append(files.name(service.context / "Dockerfile"))
    found = [name for name in found if name != service.name.at.file and not name.endswith(f"/{own}") and name != own]
    if composed := [name for name in found if name.endswith(("yml", "yaml"))]:
        return f"{composed[0]} seems to be for production: import with --from {composed[0]}, alone or as an override."
    if found:
        return f"{listing(found[:3], 'or')} seems to be for production: name it as build.dockerfile."
    stages = service.dockerfile.stages_with_code
    return f"The Dockerfile's stage {stages[-1]} copies it: name that as build.target." if stages else None


def walk(folder: Path) -> Iterator[Path]:
    """Its files in order, without installed packages and what only keeps a folder in git."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _CACHE.fullmatch(name))
        kept = (name for name in sorted(names) if not re.fullmatch(r"(?i)\.(git\w+|keep|ds_store)|readme.*", name))
        yield from (Path(parent, name) for name in kept if name.isprintable())


def _listed(folder: Path) -> list[Path]:
    return sorted(Path(folder, name) for _, _, names in islice(os.walk(folder), 1) for name in names)


def _is_more_than_a_manifest(context: Path, source: str) -> bool:
    is_helper = re.search(r"(?i)requirements|docker|patches|scripts?$|\.yarn|conf|prisma|(^|/)bin$", source)
    return source in (".", "*") or (not is_helper and bool(is_folder(context / source) or _CODE.fullmatch(source)))


def _hiding_the_default(targets: dict[str, Path], folder: str) -> dict[str, Path]:
    """nginx reads its sites in the order of their names, so the one that keeps that order takes the default's."""
    sites = sorted(path for path in targets if posixpath.dirname(path) == folder and path.endswith(".conf"))
    default = f"{folder}/{_NGINX_DEFAULT}"
    if folder != _NGINX_SITES or not sites or default in sites:
        return targets
    renamed = max((path for path in sites if path < default), default=sites[0])
    return {default if path == renamed else path: file for path, file in targets.items()}
