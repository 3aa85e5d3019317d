"""The answers of one app or job, once the project as a whole is decided."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wizard.answers.mentions import Sentence
from wizard.compose import frameworks, own_address, passwords, probes, proxies, resources, roles
from wizard.compose.calls import Call
from wizard.compose.notes import app_key
from wizard.compose.omissions import note_omissions
from wizard.compose.service import Service
from wizard.compose.text import Text, as_list, text_in
from wizard.compose.variables import Context, Variables
from wizard.compose.volumes import Volumes, warn_about_data
from wizard.wording import listing


@dataclass
class Workloads:
    context: Context
    calls: dict[Service, list[Call]]
    images: dict[Service, dict[str, Any]]
    volumes: Volumes
    answers_folder: Path
    env_example: str

    def _workload(self, service: Service, *, keeps_running: bool) -> dict[str, Any]:
        variables = Variables(service, self.calls[service], self.context)
        volumes, size = self.volumes.of(service), resources.size(service)
        note_omissions(service, self.context.network.reach.get(service))
        if roles.is_store(service) and keeps_running:
            warn_about_data(service, volumes)
        proxies.check_routes(service, self.calls[service], self.context.network)
        frameworks.check_command(service, self.context.files)
        self._check_fixed_addresses(service)
        self._check_unset(service, variables.unset)
        workload = {
            "name": self.context.names[service],
            **self.images[service],
            **size,
            "env": variables.env,
            "uses": variables.uses,
            "command": variables.command,
            "args": variables.args,
            "volumes": volumes,
            "files": self._mounted_files(service),
        }
        self._run_scripts(service, workload)
        steps = [self._step(step, number, workload) for number, step in enumerate(service.steps, 1)]
        return workload | {"init_containers": steps}

    def _mounted_files(self, service: Service) -> list[dict[str, Any]]:
        files: list[dict[str, Any]] = []
        for file in service.files:
            source = Path(os.path.relpath(file.source, self.answers_folder)).as_posix()
            files.append({"path": file.target, "source": source})
        for path, name in service.secret_files.items():
            secret = self.context.secrets.declare(service, name, Text(passwords.unknown(name), name.at))
            files.append({"path": str(path), "secret": secret})
        return files

    def _run_scripts(self, service: Service, workload: dict[str, Any]) -> None:
        """A mounted file cannot be executed, so its interpreter has to be named."""
        for file in service.files:
            with file.source.open(encoding="utf-8") as stream:
                shebang = re.match(r"#!\s*(?:\S*/env\s+)?(\S+)", stream.readline(200))
            key = "command" if workload["command"] else "args"
            name, words = file.target.rpartition("/")[2], workload[key]
            if shebang and words and words[0].rpartition("/")[2] == name:
                workload[key] = [shebang[1], file.target, *words[1:]]
            elif shebang and (
                "entrypoint" in file.target
                or re.search(rf"(^|[;&|]|-c|exec)\s*\S*/{re.escape(name)}", " ".join(service.words))
            ):
                problem = f"{file.target} is a script, and a mounted file cannot be executed."
                fix = f"Run it as {shebang[1]} {file.target}, or copy it into the image."
                service.obstacle(file.at, problem, fix, key)

    def _step(self, step: Service, number: int, workload: dict[str, Any]) -> dict[str, Any]:
        variables = Variables(step, self.calls[step], self.context)
        image = step.text("image")
        inherited: dict[str, Any] = {key: workload[key] for key in ("image", "registry") if key in workload}
        message = "This is an init container, which runs at each start of each replica."
        step.note("changed", step.at("command"), message, "It has to be safe to run again.")
        return {
            "name": f"pre-start-{number}",
            **({"image": str(image)} if image else inherited),
            "cpu": workload["cpu"],
            "env": variables.env,
            "args": variables.args,
            "mounts": {volume["name"]: volume["path"] for volume in reversed(workload["volumes"])},
            "files": workload["files"],
        }

    def _check_fixed_addresses(self, service: Service) -> None:
        for call in (call for call in self.calls[service] if call.where is None and call.counts):
            host, name = call.text[call.start : call.end].partition(":")[0], self.context.names[call.target]
            if call.target in self.context.databases:
                problem = f"{service.name} names the host {host} here, and the managed {name} has another."
                fix = f"Make it read a variable, and give that {{from: {name}.host}} or {{from: {name}.url}}."
                service.obstacle(call.text.at, problem, fix, "env")
            elif host.lower() != name:
                problem = f"{service.name} names the host {host} here, which is called {name} in Azure."
                service.obstacle(call.text.at, problem, f"Write {name} there, and in the Compose file.")

    def _check_unset(self, service: Service, unset: dict[str, Text]) -> None:
        if unset:
            names = listing([*list(unset)[:5], *([f"{len(unset) - 5} more"] if len(unset) > 5 else [])])
            problem = f"The project does not set {names}, so the values that use that are empty."
            example = self.env_example
            fix = f"Import with --env-file {example}" if example else "Set it in .env and import again"
            at = next(iter(unset.values())).at
            service.obstacle(at, problem, f"{fix}, or fill them in in the answers.", "env")

    def app(self, service: Service) -> dict[str, Any]:
        app, network = self._workload(service, keeps_running=True), self.context.network
        reach, copies = network.reach.get(service), resources.replicas(service)
        if reach and network.stands_for(service) is network.front_door:
            frameworks.check_hosts(service, self.context.files)
        any_host = not own_address.checks_the_host(service)
        app["probes"] = probes.probes(service, reach.port if reach else None, self.context.passwords, any_host=any_host)
        if copies > 1 and any("nobrl" in volume.get("mount_options", ()) for volume in app["volumes"]):
            copies, message = 1, f"{service.name} has one replica, as several would damage its SQLite database."
            service.note("changed", service.at("deploy"), message, "For more, use a database server.")
        app["max_replicas"] = copies
        # A TCP app at zero is not woken by other apps (microsoft/azure-container-apps#540), and a store forgets.
        if copies > 1 or roles.is_store(service) or (reach and (reach.tcp or reach.extra_ports)):
            app["min_replicas"] = copies
        elif reach and (why := self._why_awake(service, reach.public)):
            app["min_replicas"] = 1
            key = app_key("min_replicas")
            remedy = Sentence("If it only answers requests, set ", key, " to 0, which costs nothing while idle.")
            service.note("guessed", service.name.at, f"{service.name} keeps a replica: {why}.", remedy)
        return app | ({"ingress": reach.answers()} if reach else {})

    def _why_awake(self, service: Service, is_public: bool) -> str | None:
        if not is_public and not self.context.network.is_called(service):
            return "nothing calls it, so nothing would wake it"
        return roles.works_unasked(service)

    def job(self, service: Service) -> dict[str, Any]:
        job = self._workload(service, keeps_running=False) | {"parallelism": resources.replicas(service)}
        schedules = as_list(service.tree("triggers").get("schedule"))
        crons = [text_in(item, "cron") if isinstance(item, dict) else item for item in schedules]
        if crons and isinstance(crons[0], Text):
            job["schedule"] = str(crons[0])
            if len(crons) > 1 or (isinstance(schedules[0], dict) and len(schedules[0]) > 1):
                message = f"{service.name} has only its first schedule's cron, and that is in UTC."
                service.note("warning", crons[0].at, message, "Add a job for each further schedule.")
        return job
