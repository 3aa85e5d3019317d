"""Every key of Compose that the answers do not carry, and what follows from that."""

import re
from collections.abc import Iterator

from wizard.compose import images
from wizard.compose.notes import Notes
from wizard.compose.reach import Reach
from wizard.compose.service import Service
from wizard.compose.text import Place, Text, Tree, is_true, tree_in
from wizard.wording import did_you_mean, listing

_CARRIED = """
    image build command entrypoint environment env_file ports expose volumes tmpfs healthcheck deploy depends_on links
    profiles restart secrets configs cpus mem_limit mem_reservation scale networks platform volumes_from pre_start
    triggers working_dir
"""
# What is read of the keys that hold further keys. The rest is named in one note.
_READ_INSIDE = {
    ("build",): "context dockerfile dockerfile_inline args target secrets ssh additional_contexts",
    ("healthcheck",): "test interval timeout retries start_period disable",
    ("deploy",): "mode replicas resources restart_policy",
    ("deploy", "restart_policy"): "condition",
    ("deploy", "resources", "limits"): "cpus memory",
    ("deploy", "resources", "reservations"): "cpus memory devices",
    ("triggers",): "manual schedule",
}
_LOCAL = """
    labels label_file annotations stdin_open tty attach develop pull_policy pull_refresh_after container_name hostname
"""
_NO_HOST = "Containers get no access to their host. If it needs that, run it on a virtual machine."
_GPU = "Add a GPU profile, and run it there."
# A service has these because it does not work without them.
_NEEDED = {
    **dict.fromkeys(("privileged", "devices", "device_cgroup_rules", "pid", "use_api_socket"), _NO_HOST),
    "network_mode": "Give it ingress with its port, and call other apps by their names.",
    "external_links": "Add that container to the project, or give its address in a variable.",
    "post_start": "Do that in the entry point, or in a job.",
    **dict.fromkeys(("gpus", "models"), _GPU),
}
_REMEDIES = {
    "cap_add sysctls security_opt ipc uts userns_mode cgroup cgroup_parent runtime isolation credential_spec": _NO_HOST,
    "user group_add stop_signal init": "Set it in the Dockerfile.",
    "dns dns_search dns_opt extra_hosts mac_address domainname": "Each app has a network of its own, and finds the "
    "others by their names.",
    "logging": "What it prints goes to Log Analytics.",
    "pre_stop provider": "Do that in the entry point, or in a job.",
    "cap_drop read_only ulimits shm_size stop_grace_period oom_kill_disable oom_score_adj pids_limit memswap_limit "
    "mem_swappiness blkio_config storage_opt cpu_count cpu_percent cpu_shares cpu_period cpu_quota cpu_rt_runtime "
    "cpu_rt_period cpuset": "Azure's own setting applies.",
}
_LEFT_OUT = {key: remedy for keys, remedy in _REMEDIES.items() for key in keys.split()}
_KNOWN = {*_CARRIED.split(), *_LOCAL.split(), *_NEEDED, *_LEFT_OUT}
_TOP_LEVEL = ("version", "volumes", "networks", "secrets", "configs", "models", "services", "jobs", "include", "name")
_HOST_RIGHTS = re.compile(r"(?i)(cap_)?(all|net_admin|sys_admin|sys_module|sys_rawio)")
_NO_EFFECT = "Azure has its own way, so there is nothing to do."


def note_omissions(service: Service, reach: Reach | None) -> None:
    name, notes = service.name, service.notes
    for key, value in service.settings.items():
        is_default = value in (None, "false") or (key == "network_mode" and value in ("bridge", "default"))
        if is_default or key.startswith("x-"):
            continue
        if key in _NEEDED or (key == "cap_add" and any(map(_HOST_RIGHTS.fullmatch, value))):
            service.obstacle(key.at, f"{name} needs {key}, which has no counterpart here.", _NEEDED.get(key, _NO_HOST))
        elif key in _LEFT_OUT:
            service.note("left out", key.at, f"{key} has no counterpart here.", _LEFT_OUT[key])
        elif key not in _KNOWN:
            _note_unknown(key, sorted(_KNOWN), notes, name)
    if unread := dict(_unread(service)):
        at = min(unread.values(), key=lambda place: place.line)
        service.note("left out", at, f"These have no effect in Azure: {listing(unread)}.", _NO_EFFECT)
    for word in (word for word in service.words if word.cut):
        message = "This command ends at its first &&, ;, | or >, as in Compose: no shell runs it."
        service.note("warning", word.at, message, 'To run all of it, write sh -c "…" and import again.')
    if (platform := service.text("platform")) and not re.fullmatch(r"linux(/(amd64|x86_64).*)?", platform.lower()):
        message = f"{name} is for another platform, and Azure runs only linux/amd64."
        service.obstacle(platform.at, message, "Check that its image exists for that.", "image")
    if "devices" in service.tree("deploy", "resources", "reservations"):
        service.obstacle(service.at("deploy"), f"{name} gets no GPU.", _GPU, "profile")
    if service.tree("depends_on"):
        message = "There is no start order: all apps start at once."
        service.note("left out", service.at("depends_on"), message, "Retry connections, or exit and be restarted.")
    if service.tree("networks").keys() - {"default"}:
        message = "Networks do not keep services apart: every app can call every other that has ingress."
        notes.add("left out", service.at("networks"), message, "Use a project for each that must stay apart.")
    _note_start(service)
    _note_ports(service, reach)


def _note_unknown(key: Text, known: list[str], notes: Notes, service: str = "") -> None:
    # A line that lost its indentation may be a variable with its password.
    what = key if re.fullmatch(r"[a-z_]{1,30}", key) else "This"
    remedy = f"{did_you_mean(key, known)}Check its spelling and its indentation."
    notes.add("warning", key.at, f"{what} is not a setting of Compose, and was left out.", remedy, service)


def _unread(service: Service) -> Iterator[tuple[str, Place]]:
    groups = [("", [key for key in service.settings if key in _LOCAL.split()])]
    for path, read in _READ_INSIDE.items():
        groups.append((".".join([*path, ""]), [key for key in service.tree(*path) if key not in read.split()]))
    groups += [("volumes.", list(mount.options)) for mount in service.mounts]
    groups += [("ports.", list(port.options)) for port in service.ports]
    groups += [("networks.", [key for key in one if key != "aliases"]) for one in service.tree("networks").values()]
    for step in service.steps:
        groups.append(("pre_start.", [key for key in step.settings if key not in ("command", "image", "environment")]))
    for prefix, keys in groups:
        yield from ((prefix + key, key.at) for key in keys if re.fullmatch(r"[a-z_46]{1,30}", key))


def _note_start(service: Service) -> None:
    name, folder = service.name, service.text("working_dir")
    if folder and folder.rstrip("/") != service.dockerfile.workdir:
        message = f"{name} starts in its image's own folder, and not in its working_dir."
        fix = "Set WORKDIR in the Dockerfile, or start its command with sh -c and cd."
        if service.built and service.words:
            service.obstacle(folder.at, message, fix, "args")
        else:
            service.note("warning", folder.at, message, fix)
    emptied = [key for key in ("entrypoint", "command") if service.settings.get(key) == ()]
    if emptied and not service.words:
        message = f"An empty {emptied[0]} cannot be said in Azure, so the image's own applies."
        service.note("warning", service.at(emptied[0]), message, "Give the whole command that it should run.")


def note_top_level(top: Tree, notes: Notes) -> None:
    for key in top:
        if key not in _TOP_LEVEL:
            _note_unknown(key, list(_TOP_LEVEL), notes)
    for name in tree_in(top, "volumes"):
        given = tree_in(top, "volumes", name)
        if (
            is_true(given.get("external"))
            or isinstance(given.get("external"), dict)
            or given.get("driver", "local") != "local"
            or "nfs" in str(given.get("driver_opts"))
        ):
            message = f"The volume {name} is kept outside the project, and its share in Azure starts empty."
            notes.add("warning", name.at, message, "Upload its files with az storage file upload-batch.")
    read = {
        "volumes": ("external", "driver", "driver_opts"),
        "configs": ("file", "content", "environment"),
        "secrets": ("file", "environment", "external"),
        "networks": (),
    }
    for section, keys in read.items():
        unread = [key for name in tree_in(top, section) for key in tree_in(top, section, name) if key not in keys]
        if unread := [key for key in unread if re.fullmatch(r"[a-z_46]{1,30}", key)]:
            names = listing(dict.fromkeys(f"{section}.{key}" for key in unread))
            notes.add("left out", unread[0].at, f"These have no effect in Azure: {names}.", _NO_EFFECT)


def _note_ports(service: Service, reach: Reach | None) -> None:
    kept = {reach.port, *reach.extra_ports} if reach else set()
    udp_in_image = [port for port in service.dockerfile.ports if port.protocol != "tcp"]
    for port in (*service.ports, *service.exposed, *udp_in_image):
        number = listing(dict.fromkeys(map(str, (port.target, port.last))), "to")
        if port.protocol != "tcp":
            message, remedy = f"Port {number} is UDP, and ingress carries only TCP.", "A container group takes UDP."
        elif port.target in kept and port.last == port.target:
            continue
        elif port.target in images.DEBUG_PORTS:
            message, remedy = f"Port {number} is a debugger's, and stays closed.", "Debug on your own machine."
        elif port.target in kept:
            message, remedy = f"Of ports {number}, only the first is open.", "Ingress takes no range."
        else:
            message, remedy = f"Port {number} stays closed.", "If other apps call it, add it to ingress.extra_ports."
        service.note("left out", port.at, message, remedy)
