"""Whether a file share can be mounted, and suits what is kept on it."""

import re

from wizard import deployment as d
from wizard.azure import known_images, sources
from wizard.deployment.contents import Files
from wizard.deployment.findings import SetAnswer, advice, error, warning
from wizard.deployment.values import known, need, seen
from wizard.rules.engine import Findings, Topic, about, also
from wizard.rules.uses import Mounted, all_endpoints, mounts_of, storage_of
from wizard.rules.workloads.container_settings import known_image, plain, public_path, variables_of
from wizard.wording import did_you_mean, shown

rule = Topic("Volumes").rule
_SYSTEM_FOLDERS = ("/bin", "/etc", "/lib", "/sbin", "/usr", "/usr/bin", "/usr/lib", "/usr/local")
_SQLITE = re.compile(r"sqlite|\.db$", re.IGNORECASE)
_SQLITE_FILE = re.compile(r"(?:^sqlite[\w+]*:///|data source=|^file:)([\w./-]+\.(?:db|sqlite3?))\b", re.IGNORECASE)
_FILE = re.compile(r"\w\.(conf|cnf|crt|ini|json|pem|properties|sh|sql|toml|xml|ya?ml)$")


def _share(files: Files, deployment: d.Deployment) -> d.Share | None:
    if files.share_source and isinstance(files.share_source.resource, d.Share):
        return files.share_source.resource
    shares = deployment.linked(d.Share, "account", files.account) if files.account else []
    return next((item for item in shares if item.name == plain(files.share).rpartition("/")[2]), None)


@rule("share-access", d.EnvironmentStorage, sources.STORAGE)
def storage_access(storage: d.EnvironmentStorage, deployment: d.Deployment) -> Findings:
    """A mount names a file share of its account, by that share's protocol, and for SMB with a key that works.

    Azure accepts it without looking. The mount then fails, and the replica never starts.
    """
    if files := deployment.wiring.files.get(storage):
        yield from _access(files, need(storage.nfs), deployment)


@also("share-access", d.Mount)
def group_access(mount: d.Mount, deployment: d.Deployment) -> Findings:
    if mount.files:
        yield from _access(mount.files, False, deployment)


def _access(files: Files, nfs: bool, deployment: d.Deployment) -> Findings:
    share, account, source = _share(files, deployment), files.account, files.share_source
    if not nfs:
        yield from _key(files, deployment)
    if nfs and not re.fullmatch(r"/[^/]+/.+|…", plain(files.share)):
        yield warning(files.at, "An NFS share is given by its path, and not by its name.", "Write /ACCOUNT/SHARE.")
    if source and source.type == "azurerm_storage_container":
        yield warning(files.at, "This is a blob container, which cannot be mounted.", "Use a file share.")
    elif share and source and source.attribute != "name":
        message = f"This is the share's {source.attribute}, where its name belongs."
        yield warning(files.at, message, f"Write {source.address.rpartition('.')[0]}.name.")
    elif share and need(deployment.wiring.nfs.get(share, nfs)) != nfs:
        message = f"The {share.title} speaks {'SMB' if nfs else 'NFS'}, but is mounted by {'NFS' if nfs else 'SMB'}."
        as_nfs = "Mount it as NfsAzureFile, with the account's host name in place of its key, or make the share SMB."
        yield warning(files.at, message, "Make the share NFS, or mount it with a key." if nfs else as_nfs)
    elif share and account and known(share.account) and share.account is not account and not account.existing:
        message = f"The {share.title} is in the {share.account.title}, and not in the {account.title}."
        yield warning(files.at, message, "Name the account that holds it.")
    elif not share and account and not account.existing and not deployment.wiring.scripts:
        deployment.need_complete()
        names = [
            need(item.name) for item in deployment.all(d.Share) if not item.existing and need(item.account) is account
        ]
        name = need(files.share).rpartition("/")[2]
        message = f"The {account.title} is new, and nothing creates a file share {shown(name)} in it."
        yield warning(files.at, message, f"{did_you_mean(name, names)}Create the share, and refer to it.")


def _key(files: Files, deployment: d.Deployment) -> Findings:
    account, key = files.account, files.key
    if account and (gate := deployment.wiring.gates.get(account)) and gate.keys is False:
        message = f"The {account.title} has shared key access off, and an SMB share is mounted only with its key."
        yield about(account, warning(gate.origin("keys"), message, "Turn shared key access on, or use an NFS share."))
    if key and key.key and "connection" in key.attribute:
        yield warning(files.key_at, "This is a connection string, where a key belongs.", "Give primary_access_key.")
    elif key and key.key and account and key.resource and key.resource is not account and not account.existing:
        message = f"This is the key of the {key.resource.title}, but the share is in the {account.title}."
        yield warning(files.key_at, message, "Give the key of that account.")


@also("share-access", d.Share)
def share_tier(share: d.Share, deployment: d.Deployment) -> Findings:
    if deployment.wiring.nfs.get(share) is True and (account := need(share.account)).tier == "Standard":
        message = f"An NFS share needs a Premium FileStorage account, and the {account.title} is Standard."
        yield error(share.at, message, "Use such an account, or an SMB share.")


@also("share-access", d.EnvironmentStorage)
def nfs_from_anywhere(storage: d.EnvironmentStorage, deployment: d.Deployment) -> Findings:
    files = deployment.wiring.files.get(storage)
    if not files or not (account := files.account) or not (gate := deployment.wiring.gates.get(account)):
        return
    open_to_all = gate.public is True and gate.filtered is False and not gate.subnets
    if storage.nfs is True and open_to_all and not all_endpoints(account, deployment):
        message = f"NFS is served only to networks that are named, and the {account.title} names none."
        yield warning(storage.at, message, "Admit the environment's subnet, or add a private endpoint for file.")


@rule("volume-form", d.Mount, sources.azurerm_issue(29419))
def mount_form(mount: d.Mount, deployment: d.Deployment) -> Findings:
    """A mount has an absolute path below the root and a relative sub-path, and its volume says what type it is.

    Azure refuses a path with ContainerAppInvalidMountPath. A volume of no type is an empty directory.
    """
    path, at, workload = plain(mount.path), mount.origin("path"), deployment.owners[mount]
    if isinstance(workload, d.ContainerGroup) and workload.windows is not False:
        return
    if path == "/" or ":" in path:
        yield error(at, f"Nothing can be mounted at {shown(path)}.", "Give a folder like /data, with no colon.")
    elif not path.startswith(("/", "…")):
        yield warning(at, f"The mount path {shown(path)} is not absolute.", "Start it with a slash.")
    elif path.rstrip("/") in _SYSTEM_FOLDERS:
        yield warning(at, f"A mount at {path} hides the image's own files there.", "Mount a folder below it.")
    elif _FILE.search(path) and not mount.sub_path:
        message = f"A volume is mounted as a folder, and {path} seems to be a file."
        yield warning(at, message, "Mount it at the folder, or name the file with a sub-path.")
    if re.search(r"^/|(^|/)\.\.(/|$)", plain(mount.sub_path)):
        message = "A sub-path lies within its volume, so it starts with no slash and holds no two dots."
        yield warning(mount.origin("sub_path"), message, "Write it like config/app.yaml.")


@also("volume-form", d.Volume)
def volume_form(volume: d.Volume, deployment: d.Deployment) -> Findings:
    if volume.kind == "EmptyDir" and (storage := storage_of(volume, deployment)):
        message = f"This volume names the {storage.title}, but is an empty directory that is lost with its replica."
        yield warning(
            volume.origin("kind"), message, f"Set its type to {'Nfs' if storage.nfs is True else ''}AzureFile."
        )
    if volume.kind == "NfsAzureFile" and isinstance(volume.options, str):
        # Source: sources.apps_issue(1667).
        yield warning(volume.origin("options"), "An NFS volume's mount options are ignored.", "Do without them.")
    elif re.search(r"[\s;]", plain(volume.options).strip()):
        message = "Mount options are separated by commas alone."
        yield warning(volume.origin("options"), message, "Write them like dir_mode=0777,nobrl.")


@rule(
    "storage-not-awaited", d.Volume, "https://github.com/DFE-Digital/terraform-azurerm-container-apps-hosting/pull/281"
)
def storage_not_awaited(volume: d.Volume, deployment: d.Deployment) -> Findings:
    """A workload is created after the environment storage that its volume names.

    A name that is typed out orders nothing, so the first apply can fail with ManagedEnvironmentStorageNotFound.
    """
    workload, storage = deployment.owners[volume], storage_of(volume, deployment)
    if storage and not storage.existing and not deployment.wiring.waits(workload, storage):
        message = f"The {workload.title} may be created before the {storage.title}."
        yield warning(volume.origin("storage"), message, f"Write {storage.address}.name, or add it to depends_on.")


@rule("data-on-share", d.Workload, "https://github.com/MicrosoftDocs/azure-docs/issues/16481")
def data_on_share(workload: d.Workload, deployment: d.Deployment) -> Findings:
    """A database keeps its files on an SMB share only with mount options that suit it, and never on a read-only one.

    SMB ignores chmod and chown and has locks of its own, so the server stops, or says that the database is locked.
    """
    for mounted in mounts_of(workload, deployment):
        container, mount, volume, storage, _ = mounted
        image, path = known_image(container), plain(mount.path).rstrip("/")
        holds_data = image and image.data and f"{path}/".startswith(f"{image.data}/")
        options = plain(volume.options) if volume else ""
        if holds_data and storage and storage.read_only is True:
            message = f"{public_path(container)} writes to {path}, but the {storage.title} is read-only."
            yield warning(mount.at, message, "Make its access mode ReadWrite.")
        if (volume and volume.kind != "AzureFile") or "…" in options:
            continue
        trouble = image.on_smb if image and holds_data else None
        if trouble == known_images.OWNERSHIP and "uid=" not in options:
            message = f"{public_path(container)} must own {path}, and an SMB share ignores chown and chmod."
            by_options = ", an NFS share, or the mount options uid, gid and dir_mode=0700" if volume else ""
            yield warning(mount.at, message, f"Use a managed service{by_options}.")
        elif "nobrl" not in options and (
            _names_sqlite(mounted) or (trouble == known_images.LOCKS and not _has_other_database(container))
        ):
            message = f"SQLite's locks do not work on the SMB share at {path}."
            by_options = ", or add the mount option nobrl and keep to one replica" if volume else ""
            yield warning(mount.at, message, f"Use a database server{by_options}.")


@also("data-on-share", d.App)
def locks_between_replicas(app: d.App, deployment: d.Deployment) -> Findings:
    for mounted in mounts_of(app, deployment):
        image = known_image(mounted.container)
        is_sqlite = _names_sqlite(mounted) or (image and image.on_smb == known_images.LOCKS)
        if mounted.volume and "nobrl" in plain(mounted.volume.options) and is_sqlite and need(app.max_replicas) > 1:
            at, message = app.origin("max_replicas"), "With nobrl, several replicas would damage this SQLite database."
            yield warning(at, message, "Keep to one replica, or use a database server.", fix=SetAnswer(at, 1))


def _names_sqlite(mounted: Mounted) -> bool:
    inside = f"{plain(mounted.mount.path).rstrip('/')}/"
    values = [plain(variable.value) for variable in seen(mounted.container.env)]
    return any(inside in value and _SQLITE.search(value) for value in values)


def _has_other_database(container: d.Container) -> bool:
    variables = variables_of(container)
    if variables is None:
        return True
    about_database = [item for name, item in variables.items() if re.search("DATABASE|DB_", name)]
    return bool(about_database) and not any(_SQLITE.search(plain(item.value)) for item in about_database)


@rule("data-not-kept", d.App, sources.STORAGE)
def data_not_kept(app: d.App, deployment: d.Deployment) -> Findings:
    """A database's files lie on a share.

    All else that a container writes is lost with its replica, at each restart and each new revision.
    """
    for container in seen(app.containers):
        names = [*(mount.volume for mount in seen(container.mounts)), *(item.name for item in seen(app.volumes))]
        if not all(map(known, [app.volumes, container.mounts, *names, *(item.kind for item in seen(app.volumes))])):
            continue
        kept = tuple(f"{need(item.mount.path).rstrip('/')}/" for item in mounts_of(app, deployment))
        for variable in seen(container.env):
            found = _SQLITE_FILE.search(plain(variable.value))
            # A relative path may lie on a share, depending on the image's working folder.
            if found and not (found[1].startswith(kept) if found[1].startswith("/") else kept):
                message = (
                    f"{plain(variable.name)} names a SQLite file that is on no share, and is lost with its replica."
                )
                yield warning(variable.origin("value"), message, "Use a database server, or keep the file on a share.")
        image = known_image(container)
        if image and image.tcp and image.needs and not kept and not container.command:
            message = f"{public_path(container)} has no share, so its databases are lost with its replica."
            yield advice(container.origin("image"), message, "Use a managed database for data that must last.")
