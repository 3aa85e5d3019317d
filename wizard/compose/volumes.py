"""A workload's volumes: file shares that its user and its database can live with, and scratch space."""

import re
from typing import Any

from wizard.azure import known_images, names
from wizard.compose import resources, roles
from wizard.compose.forms import Mount
from wizard.compose.naming import Namespace
from wizard.compose.service import Service
from wizard.wording import listing

# Volumes that keep an image's own files from being hidden by a bind mount.
_NOT_DATA = re.compile(r".*/(node_modules|\.?venv|vendor|bundle|target|\.next|__pycache__)|(/var)?/run(/.*)?")
_SQLITE = re.compile(r"(?i)sqlite|\w\.db\b")
_ID_VARIABLES = (("PUID", "PGID"), ("USER_UID", "USER_GID"), ("USERMAP_UID", "USERMAP_GID"), ("UID", "GID"))
# The accounts that common base images come with.
_ACCOUNTS = {"node": "1000", "bun": "1000", "www-data": "33", "nginx": "101", "nobody": "65534", "nonroot": "65532"}
_MYSQL_PORT = 3306


class Volumes:
    """Services that name the same volume or folder share one file share."""

    def __init__(self, services: list[Service], with_a_server: set[Service]) -> None:
        """`with_a_server` are those that use a database server."""
        self._with_a_server = with_a_server
        self._namespace = Namespace("mounted-files")
        self._names: dict[str, str] = {}
        self._writers: dict[str, list[Service]] = {}
        for service in services:
            for source in dict.fromkeys(mount.source for mount in service.shares if not mount.read_only):
                self._writers.setdefault(source, []).append(service)

    def of(self, service: Service) -> list[dict[str, Any]]:
        scratch = [Mount(text.at, "tmpfs", "", text.partition(":")[0].rstrip("/")) for text in service.texts("tmpfs")]
        made: dict[str, dict[str, Any]] = {}
        for mount in (*service.shares, *scratch):
            if mount.target not in made and self._can_be_mounted(service, mount):
                made[mount.target] = self._volume(service, mount)
        volumes = list(made.values())
        for volume in volumes:
            # Azure takes the options, and the access, once for each volume.
            same = [other for other in volumes if other["name"] == volume["name"] and "kind" in other]
            if len(same) > 1:
                options = list(dict.fromkeys(option for other in same for option in other["mount_options"]))
                volume |= {"mount_options": options, "read_only": all(other["read_only"] for other in same)}
        return volumes

    def _can_be_mounted(self, service: Service, mount: Mount) -> bool:
        target = mount.target
        if not re.fullmatch(r"/[^:]+", target) or not target.isprintable() or target != target.strip():
            why = "This volume is not mounted at a path below /.", "Give it one, and import again."
        elif mount.kind not in ("volume", "bind", "tmpfs"):
            problem = f"Nothing is mounted at {target}: Azure has no mount of this type."
            service.obstacle(mount.at, problem, "Copy its files into the image.", "image")
            return False
        elif mount.kind != "tmpfs" and (not mount.source or _NOT_DATA.fullmatch(target)):
            why = f"{target} is no volume, and has the image's own files.", "To keep data there, add a volume."
        else:
            return True
        service.note("left out", mount.at, *why)
        return False

    def _volume(self, service: Service, mount: Mount) -> dict[str, Any]:
        key = f"tmpfs {mount.target}" if mount.kind == "tmpfs" else mount.source
        if key not in self._names:
            # Room is left for the -ro of a read-only mount.
            longest, wanted = names.ENVIRONMENT_STORAGE.longest - 3, "/".join(key.split("/")[-2:])
            self._names[key] = self._namespace.take(wanted.removesuffix("-ro").removesuffix("_ro"), longest, "data")
        volume = {"name": self._names[key], "path": mount.target, "sub_path": mount.sub_path}
        if mount.kind == "tmpfs" or _needs_own_disk(service):
            return volume
        hides_files = any(f"{path}/".startswith(f"{mount.target}/") for path in service.dockerfile.filled)
        if mount.kind == "volume" and hides_files:
            problem = f"The share at {mount.target} starts empty, and hides what the image of {service.name} has there."
            fix = "Docker would copy those files in. Upload them, or remove the volume."
            service.obstacle(mount.at, problem, fix, "volumes")
        message = f"{mount.source} is an Azure Files share, and starts empty."
        service.note("changed", mount.at, message, "Upload what it must hold, the image's own files too.")
        options = [*_owner(service), *(["nobrl"] if self._holds_sqlite(service, mount) else [])]
        return volume | {"kind": "files", "read_only": mount.read_only, "mount_options": options}

    def _holds_sqlite(self, service: Service, mount: Mount) -> bool:
        """Without nobrl such a database is always locked. With it, two replicas do not see each other's locks."""
        texts = [*service.variables.values(), *service.words]
        named = [text for text in texts if _SQLITE.search(text)]
        elsewhere = [path for text in named for path in re.findall(r"(?:^|[=: ])/*?(/[\w.-]+/[\w./-]+)", text)]
        here = any(f"{mount.target}/" in text for text in named) or (named and not elsewhere)
        on_its_own = (
            service not in self._with_a_server and not roles.is_store(service) and service.software.role != "proxy"
        )
        by_image = on_its_own and _known(service).on_smb == known_images.LOCKS
        writers = self._writers.get(mount.source, [])
        if mount.read_only or not (here or by_image):
            # An app that keeps data and uses no server mostly has SQLite, and alone it loses nothing by the option.
            return on_its_own and writers == [service] and resources.replicas(service) == 1
        if len(writers) > 1:
            problem = f"{listing(one.name for one in writers[:6])} would damage the SQLite file that they share."
            service.obstacle(mount.at, problem, "Use a managed PostgreSQL, or run them in one app.", "volumes")
        return True


def _known(service: Service) -> known_images.KnownImage:
    return known_images.IMAGES.get(known_images.path_of(service.image), known_images.KnownImage())


def _needs_own_disk(service: Service) -> bool:
    # MySQL fails on a share, and with mount options at its first restart (microsoft/azure-container-apps#1135).
    is_store = service.software.role == "store"
    return is_store and (service.software.needs_own_disk or service.software.port == _MYSQL_PORT)


def _owner(service: Service) -> list[str]:
    """A share belongs to root unless it is mounted otherwise, and only its owner may chmod."""
    variables, dockerfile = service.variables, service.dockerfile
    by_variables = next(
        (f"{variables[uid]}:{variables.get(gid, '')}" for uid, gid in _ID_VARIABLES if uid in service.env), ""
    )
    accounts = _ACCOUNTS | ({"www-data": "82"} if "alpine" in service.image else {})
    # Azure runs the image's own user, so Compose's is the last guess.
    for given in (by_variables, dockerfile.user, _known(service).user, service.text("user") or ""):
        user, _, group = given.partition(":")
        uid = user if user.isdecimal() else dockerfile.ids.get(("user", user)) or accounts.get(user)
        gid = group if group.isdecimal() else dockerfile.ids.get(("group", group or user)) or accounts.get(group)
        if uid and uid.isascii() and (gid or "").isascii():
            return [f"uid={uid}", f"gid={gid or uid}"] if uid != "0" else []
    return []


def warn_about_data(service: Service, volumes: list[dict[str, Any]]) -> None:
    at, remedy = service.at("image"), "Use a managed service for data that matters."
    if any(volume.get("kind") == "files" for volume in volumes):
        message = f"{service.name} keeps its data on a file share. Many databases fail on one."
        service.note("warning", at, message, f"{remedy} If it does not start, make the volume's kind empty.")
    elif any(mount.source for mount in service.shares) and _needs_own_disk(service):
        problem = f"{service.name} cannot run on a file share, so it loses its data whenever it restarts or changes."
        service.obstacle(at, problem, remedy)
    else:
        message = f"{service.name} stays a container, and loses its data whenever it restarts or changes."
        service.note("warning", at, message, remedy)
