"""Turns a project's services into answers."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from wizard.answers.mentions import Sentence
from wizard.azure import names, regions
from wizard.compose import built_in, calls, frameworks, likeness, passwords, resources, roles
from wizard.compose.binds import Binds
from wizard.compose.builds import images_of
from wizard.compose.calls import can_move_to_tls
from wizard.compose.databases import Database
from wizard.compose.files import Files
from wizard.compose.loading import Project
from wizard.compose.naming import Namespace, label
from wizard.compose.notes import MAKE_PUBLIC, Notes, app_key
from wizard.compose.omissions import note_top_level
from wizard.compose.reach import Network
from wizard.compose.secrets import Secrets, take_files_as_variables
from wizard.compose.service import Service
from wizard.compose.variables import Context
from wizard.compose.volumes import Volumes
from wizard.compose.workloads import Workloads

_CREATES_EXTENSION = re.compile(
    r"(?i)create extension|enable_extension|\w+Extension\(\)|extensions\s*=\s*\[(pg|cit|uuid)"
)
_LONGEST_PROJECT, _LONGEST_SERVICE = 24, 20


class Choices(NamedTuple):
    keep: Collection[str]
    manage: Collection[str]
    answers_folder: Path
    """The paths of mounted files start here."""


class Design:
    def __init__(self, project: Project, choices: Choices, files: Files, notes: Notes) -> None:
        self.project, self.notes, self._choices, self._files = project, notes, choices, files
        self.name = label(project.name, _LONGEST_PROJECT, "app")
        self.services = [service for service in project.services if self._is_wanted(service)]
        self.databases = [service for service in self.services if service.software.managed and not service.built]
        hosts, binds = calls.hosts_of(self.services), Binds(files, project.top)
        self._calls: dict[Service, list[calls.Call]] = {}
        for service in (service for service in self.services if service not in self.databases):
            self._read(service, hosts, binds)
        self.managed = [service for service in self.databases if self._is_managed(service)]
        self.containers = [service for service in self.services if service not in self.managed]
        if not self.containers:
            remedy = "Add the service that uses it, or keep a database as a container with --keep NAME."
            raise project.at.refusal("Nothing here would run as an app or a job.", remedy)
        for service in self.databases:
            if service in self.managed:
                take_files_as_variables(service, Notes())
            else:
                self._read(service, hosts, binds)
        self.names = self._names()
        every_call = [call for found in self._calls.values() for call in found]
        called = {call.target for call in every_call if call.counts}
        self.jobs = [service for service in self.containers if self._is_job(service, service in called)]
        self.apps = [service for service in self.containers if service not in self.jobs]
        self.network = Network(self.apps, self.services, every_call)
        databases = {
            service: Database(service, self.names[service], [one for one in every_call if one.target is service])
            for service in self.managed
        }
        secrets = Secrets(self.containers, [database.name for database in databases.values()])
        names = self.names | {step: self.names[service] for service in self.containers for step in service.steps}
        self._context = Context(self.name, names, databases, self.network, self._passwords(), secrets, files)
        self._images = images_of(self.containers, self._context)
        servers = {service for service in self.services if roles.is_store(service) and not service.software.is_cache}
        volumes = Volumes(self.containers, {one for one in self.containers if servers & self.network.needs(one)})

        self._workloads = Workloads(
            self._context, self._calls, self._images, volumes, choices.answers_folder, project.env_example
        )
        managed_servers = servers.intersection(self.managed)
        frameworks.check_migrations([one for one in self.containers if managed_servers & self.network.needs(one)])

    def _read(self, service: Service, hosts: dict[str, Service], binds: Binds) -> None:
        binds.sort(service)
        for name in service.dockerfile.env:
            # The image's own address for another service has to be given again, so that it can be rewritten.
            value = service.dockerfile.variables[name]
            alone = Service(service.name, {}, service.folder, self.notes, {value.piece(name): value})
            if any(call.target.name != service.name for call in calls.calls_of(alone, hosts)):
                service.env.setdefault(value.piece(name), value)
        service.started = built_in.start_lines(service, binds)
        built_in.take_env_file(service, self._files)
        for one in (service, *service.steps):
            take_files_as_variables(one, self.notes)
            self._calls[one] = [call._replace(caller=service) for call in calls.calls_of(one, hosts)]
        self._calls[service] += calls.fixed_calls(service, service.started, hosts)

    def _is_managed(self, database: Service) -> bool:
        if database.name in (*self._choices.keep, *self._choices.manage) or not database.software.is_cache:
            return database.name not in self._choices.keep
        users = {one: [call for call in found if call.target is database] for one, found in self._calls.items()}
        users = {one: found for one, found in users.items() if found or database.name in one.dependencies}
        users = {one: found for one, found in users.items() if one.software.role != "proxy"}
        if stuck := next((one for one, found in users.items() if not can_move_to_tls(one, found)), None):
            message = f"{database.name} stays a container, as nothing tells {stuck.name} to use TLS and another host."
            remedy = f"A managed one needs both. If they can be set, import with --manage {database.name}."
            database.note("guessed", database.name.at, message, remedy, by_flag=True)
            return False
        return True

    def answers(self) -> dict[str, Any]:
        context = self._context
        apps, jobs = [self._workloads.app(app) for app in self.apps], [self._workloads.job(job) for job in self.jobs]
        context.secrets.settle()
        likeness.finish([*apps, *jobs])
        answers: dict[str, Any] = {"name": self.name, "location": regions.DEFAULT, "apps": apps, "jobs": jobs}
        message = f"The project is called {self.name}, and runs in {regions.DEFAULT}."
        self.notes.add("guessed", self.project.at, message, "Change name and location before the first apply.")
        if apps:
            message = "Each app runs at most one copy, unless this file asks for more."
            remedy: str = Sentence("Raise ", app_key("max_replicas"), " where copies can share the work.")
            self.notes.add("guessed", self.project.at, message, remedy)
        if apps and not self.network.front_door and not self.network.candidates:
            message = "Nothing is public: no service is plainly a web site."
            remedy = Sentence("For the app that should be, ", MAKE_PUBLIC, ".")
            served = [app for app in self.apps if app.ports and not roles.is_store(app)]
            sites = [app for app in served if not roles.is_tool(app) and all(port.local for port in app.ports)]
            if sites:
                message = f"Nothing is public, as Compose publishes {sites[0].name} on this machine only."
                remedy = Sentence("If everybody may reach it, ", MAKE_PUBLIC, ".")
            if served := sites or served:
                served[0].obstacle(served[0].at("ports"), message, remedy, "ingress.reach")
            else:
                self.notes.add("warning", self.project.at, message, remedy)
        if any(map(roles.routes_by_docker, self.project.services)):
            for app in self.apps:
                if roles.is_routed(app) and not roles.is_tool(app) and self.network.front_door not in (None, app):
                    problem = f"The proxy also led visitors to {app.name}, and ingress leads to one app only."
                    fix = Sentence(
                        "Put an nginx with these routes before them, or for an address of its own ", MAKE_PUBLIC, "."
                    )
                    app.obstacle(app.at("labels"), problem, fix, "ingress.reach")
        note_top_level(self.project.top, self.notes)
        if self.managed:
            # Without a VNet of its own, a database has a public address.
            answers["network"] = {"kind": "new"}
            answers["services"] = [
                database.answers(context.passwords, creates_extensions=self._may_extend(database))
                for database in context.databases.values()
            ]
        for database in self.managed:
            if not self.network.is_needed(database):
                message = f"No variable names {database.name}, and the managed service has another host name."
                remedy = f"Add {self.names[database]} to a workload's uses, or import with --keep {database.name}."
                self.notes.obstacle(database.name.at, message, remedy, until="uses")
        if any(image.get("registry") for image in self._images.values()):
            answers["registry"] = {"kind": "new"}
        if any(reach.extra_ports for reach in self.network.reach.values()):
            answers["provider"] = "azapi"
        return answers

    def _may_extend(self, database: Database) -> bool:
        users = (one for one in self.containers if database.service in self.network.needs(one))
        contexts = dict.fromkeys(one.context for one in users) if database.images.bundled_extensions else {}
        return any(not context or built_in.mention(_CREATES_EXTENSION, context, self._files) for context in contexts)

    def _is_wanted(self, service: Service) -> bool:
        if roles.routes_by_docker(service):
            message = f"{service.name} gets its routes from Docker, which is not there. Ingress does its job."
            remedy = "Give each app that it served the ingress that it needs."
            self.notes.add("left out", service.name.at, message, remedy)
        elif roles.is_for_a_terminal(service) and self._is_unneeded(service):
            message = f"{service.name} is a tool for docker compose run or exec, and has nothing to do on its own."
            self.notes.add("left out", service.name.at, message, "To have it as a job, give it a command.")
        elif not resources.replicas(service):
            self.notes.add("left out", service.name.at, f"{service.name} has 0 replicas.", "Give it one to have it.")
        else:
            return True
        return False

    def _is_unneeded(self, service: Service) -> bool:
        others = [other for other in self.project.services if other is not service]
        return bool(others) and not any(service.name in other.dependencies for other in others)

    def _is_job(self, service: Service, is_called: bool) -> bool:
        if roles.declared_a_job(service):
            return True
        if why := None if is_called else roles.runs_once(service, self.services):
            remedy = "It does not start by itself: run az containerapp job start, or give it a schedule."
            service.note("guessed", service.name.at, f"{service.name} is a job, as {why}.", remedy)
        return bool(why)

    def _names(self) -> dict[Service, str]:
        namespace, found = Namespace("this"), {}
        # A name that Azure takes as it is has the first claim.
        for service in sorted(self.services, key=lambda one: not names.APP.allows(one.name)):
            longest = _LONGEST_SERVICE if service in self.managed else names.APP.longest
            found[service] = namespace.take(service.name, longest, "app")
            if found[service] != service.name:
                message = f"{service.name} is called {found[service]}, as Azure's names require."
                remedy = "If code or a settings file names it as a host, change it there too."
                service.note("changed", service.name.at, message, remedy)
        return found

    def _passwords(self) -> passwords.Passwords:
        services = [one for service in self.project.services for one in (service, *service.steps)]
        variables = [pair for service in services for pair in (*service.env.items(), *service.build_args.items())]
        public = [self.project.name, *(text for one in services for text in (one.name, one.text("image") or ""))]
        public += [value for name, value in variables if passwords.names_an_account(name)]
        return passwords.Passwords(variables, (" ".join(service.words) for service in services), public)
