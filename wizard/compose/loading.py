"""Puts a project together from its files: overrides, `include`, `extends`, profiles and env files."""

import glob
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wizard.answers.file import MAX_DEPTH
from wizard.answers.project import MAX_WORKLOADS
from wizard.compose import dockerfile, passwords
from wizard.compose.files import WIDEN, Files, is_file, path_from
from wizard.compose.forms import EnvFile, Unset, long_form, merged, without_resets
from wizard.compose.interpolation import Variables
from wizard.compose.notes import Notes
from wizard.compose.service import Service
from wizard.compose.text import Place, Text, Tree, as_list, as_text, as_tree, key_of, text_in, to_show, tree_in
from wizard.secrets import by_name

MAX_ENTRIES = 500
_EXAMPLES = (".env.example", ".env.sample", ".env.template", "example.env", "env.example")
_SET_IT = "Give it a value in the answers, or set it in .env and import again. The shell's variables are never read."


class Project(NamedTuple):
    name: str
    at: Place
    services: list[Service]
    top: Tree
    """The files' other top-level keys. A config's file is a `Path`."""
    env_example: str = ""
    """The env file that was not read, where there is no .env."""


class _Declared(NamedTuple):
    service: Service
    variables: Variables


class Loader:
    def __init__(self, files: Files, notes: Notes) -> None:
        self.files, self.notes = files, notes
        self._trees: dict[tuple[Path, int], tuple[Tree, Variables]] = {}
        self._dockerfiles: dict[object, dockerfile.Dockerfile] = {}
        self._name = ""
        self._top: Tree = {}

    def load(self, paths: Sequence[Path], env_files: Sequence[Path], profiles: Sequence[str]) -> Project:
        folder, at = paths[0].parent, self.files.start_of(paths[0])
        variables = self._variables(folder, env_files, {})
        declared = self._services(paths, folder, variables, ())
        if not declared:
            raise at.refusal("This has no services.", "Name a Compose file that has services: in it.")
        active = set(profiles) or {name.strip() for name in variables.get("COMPOSE_PROFILES", "").split(",")}
        known = {name for item in declared.values() for name in item.service.texts("profiles")}
        if unknown := sorted(set(profiles) - known - {"*"}):
            remedy = f"The profiles are {', '.join(map(repr, sorted(known)))}." if known else "Leave out --profile."
            raise at.refusal(f"No service has the profile {unknown[0]!r}.", remedy)
        services = [self._completed(item) for item in declared.values() if self._is_active(item.service, active)]
        if not services:
            remedy = f"Choose from {', '.join(sorted(known))} with --profile, or name a file that does with --env-file."
            raise at.refusal("Every service is in a profile.", to_show(remedy))
        for service in services:
            _take_volumes(service, services)
        example = "" if variables else next((name for name in _EXAMPLES if is_file(folder / name)), "")
        if example:
            message, remedy = "There is no .env, and this was not read.", f"To use it, add --env-file {example}."
            self.notes.add("left out", self.files.start_of(folder / example), message, remedy)
        name = variables.get("COMPOSE_PROJECT_NAME") or self._name or folder.name
        return Project(name, at, services, self._top, example)

    def load_dockerfile(self, path: Path) -> Project:
        """As the Compose file with one service that builds it."""
        at = self.files.start_of(path)
        build = {Text("context", at): path.parent, Text("dockerfile", at): Text(path.name, at)}
        service = Service(Text("app", at), {Text("build", at): build}, path.parent, self.notes)
        service.dockerfile = dockerfile.parse(self.files.text(path), at, None, {})
        return Project(path.parent.name, at, [service], {})

    def _variables(self, folder: Path, named: Sequence[Path], outer: Variables) -> Variables:
        default = folder / ".env"
        if not named and is_file(default) and not self.files.holds(default):
            message = "It is a link to a file outside the project's folder, and was not read."
            self.notes.add("warning", self.files.start_of(default), message, WIDEN)
        elif not named and is_file(default):
            named = [default]
        found: dict[str, Text] = {}
        for path in named:
            read = self.files.variables(path, {**found, **outer})
            found |= {name: value for name, value in read.items() if value is not None}
        return {**found, **outer}

    def _tree(self, path: Path, variables: Variables) -> Tree:
        # Holding on to the variables keeps their identity from being used again.
        key = (path, id(variables))
        if key not in self._trees:
            self._trees[key] = self.files.tree(path, variables), variables
        return self._trees[key][0]

    def _needed(self, folder: Path, written: Text) -> Path:
        path = path_from(folder, written)
        if not self.files.holds(path):
            raise written.at.refusal(f"{written} is outside the project's folder.", WIDEN)
        if not is_file(path):
            raise written.at.refusal(f"There is no file {written}.", "Check the path.")
        return path

    def _services(
        self, paths: Sequence[Path], folder: Path, variables: Variables, including: tuple[Path, ...]
    ) -> dict[Text, _Declared]:
        found: dict[Text, _Declared] = {}
        for path in paths:
            tree = self._tree(path, variables)
            if not including:
                self._name = text_in(tree, "name") or self._name
            for item in as_list(tree.get("include")):
                found |= self._included(item, key_of(tree, "include"), folder, variables, (*including, path))
            self._top = merged(self._top, _top_level(tree, folder))
            for name, given in _declared(tree).items():
                if given is None and name.replaces:
                    found.pop(name, None)
                    continue
                settings = self._extended(name, path, folder, variables, ())
                if name in found and not name.replaces:
                    found[name].service.settings = merged(found[name].service.settings, settings)
                else:
                    service = Service(name, settings, folder, self.notes, is_job=name in tree_in(tree, "jobs"))
                    found[name] = _Declared(service, variables)
                if len(found) > MAX_WORKLOADS:
                    raise name.at.refusal(f"There are over {MAX_WORKLOADS} services.", "Import a part of the project.")
        return found

    def _included(
        self, item: object, key: Text, folder: Path, variables: Variables, including: tuple[Path, ...]
    ) -> dict[Text, _Declared]:
        options = item if isinstance(item, dict) else {"path": item}
        paths = [self._needed(folder, as_text(path, key)) for path in as_list(options.get("path")) or [None]]
        if set(paths) & set(including) or len(including) > MAX_DEPTH:
            message = f"Files include each other in a circle, or over {MAX_DEPTH} deep."
            raise key.at.refusal(message, "Remove one include.")
        home = text_in(options, "project_directory")
        own = path_from(folder, home) if home else paths[0].parent
        env_files = [self._needed(folder, as_text(path, key)) for path in as_list(options.get("env_file"))]
        return self._services(paths, own, self._variables(own, env_files, variables), including)

    def _extended(
        self, name: Text, path: Path, folder: Path, variables: Variables, seen: tuple[tuple[Path, str], ...]
    ) -> Tree:
        services = _declared(self._tree(path, variables))
        if name not in services:
            raise name.at.refusal("There is no such service to extend.", "Check its name and its file.")
        if (path, name) in seen or len(seen) > MAX_DEPTH:
            message = f"Services extend each other in a circle, or over {MAX_DEPTH} deep."
            raise name.at.refusal(message, "Remove one extends.")
        settings = long_form(as_tree(services[name], name), folder)
        if settings.get("extends") is None:
            return settings
        key, given = key_of(settings, "extends"), settings.pop("extends")
        options = given if isinstance(given, dict) else {"service": given}
        file = text_in(options, "file")
        other = self._needed(folder, file) if file else path
        home = other.parent if file else folder
        base = self._extended(as_text(options.get("service"), key), other, home, variables, (*seen, (path, name)))
        whole: Tree = merged(base, settings)
        return whole

    def _is_active(self, service: Service, active: set[str]) -> bool:
        profiles = service.texts("profiles")
        if not profiles or active & {*profiles, "*"}:
            return True
        message = f"{service.name} is only in the profile {profiles[0]}."
        self.notes.add("left out", service.at("profiles"), message, f"To have it, import with --profile {profiles[0]}.")
        return False

    def _completed(self, declared: _Declared) -> Service:
        service, variables = declared
        service.settings = without_resets(service.settings)
        if not service.built and service.text("image") is None:
            remedy = "Give it one. If another file does, name both files, each with --from."
            raise service.name.at.refusal(f"{service.name!r} has neither an image nor a build.", remedy)
        given: Tree = {}
        for env_file in service.settings.get("env_file") or ():
            known = {
                name: value for name, value in (given | service.tree("environment")).items() if isinstance(value, Text)
            }
            given = merged(given, self._env_file(service, env_file, {**known, **variables}))
        service.env = self._with_values(service, merged(given, service.tree("environment")), variables)
        if max(len(service.env), len(service.words)) > MAX_ENTRIES:
            message = f"This service is over the limit of {MAX_ENTRIES} variables, or words in its command."
            raise service.name.at.refusal(message, "Move some into a file in its image.")
        if service.built:
            service.build_args = self._with_values(service, service.tree("build", "args"), variables)
            self._read_dockerfile(service)
        service.steps = [self._step(service, step, variables) for step in service.settings.get("pre_start") or ()]
        return service

    def _step(self, service: Service, settings: Tree, variables: Variables) -> Service:
        step = Service(service.name, settings, service.folder, self.notes)
        step.env = service.env | self._with_values(service, step.tree("environment"), variables)
        return step

    def _env_file(self, service: Service, file: EnvFile, variables: Variables) -> Tree:
        name = self.files.name(file.path)
        if not self.files.holds(file.path):
            message = "This env file is outside the project's folder, and was not read."
            service.obstacle(file.at, message, WIDEN, "env")
        elif is_file(file.path):
            read = self.files.variables(file.path, variables, raw=file.raw)
            return {name: Unset() if value is None else value for name, value in read.items()}
        elif file.required:
            example = next(iter(sorted(file.path.parent.glob(f"{glob.escape(file.path.name)}?*[mp]l[ae]*"))), None)
            start = f"Copy {self.files.name(example)} to it" if example else "Create it"
            remedy = f"{start} and import again, or add its variables to the answers."
            service.obstacle(file.at, f"{name} does not exist, so its variables are missing.", remedy, "env")
        return {}

    def _with_values(self, service: Service, given: Tree, variables: Variables) -> dict[Text, Text]:
        found: dict[Text, Text] = {}
        for name, value in given.items():
            self.files.count(name.at, len(value) if isinstance(value, Text) else 0)
            if isinstance(value, Text):
                found[name] = value
            elif name in variables:
                found[name] = variables[name]
            elif by_name(name, "unknown") and name.isidentifier():
                found[name] = Text(passwords.unknown(name), name.at)
            else:
                what = name if name.isidentifier() else "This variable"
                service.note("left out", name.at, f"{what} has no value here.", _SET_IT)
        return found

    def _read_dockerfile(self, service: Service) -> None:
        build, at = service.tree("build"), service.at("build")
        context, target = build.get("context") or service.folder, text_in(build, "target")
        if inline := text_in(build, "dockerfile_inline"):
            service.dockerfile = dockerfile.parse(inline, inline.at, target, service.build_args)
            return
        if not isinstance(context, Path):
            return
        path = path_from(context, text_in(build, "dockerfile") or Text("Dockerfile", at))
        if not self.files.holds(path):
            message = "The Dockerfile is outside the project's folder, so its port and health check were not read."
            service.note("left out", at, message, WIDEN)
        elif is_file(path):
            key = (path, target, *service.build_args.items())
            if key not in self._dockerfiles:
                start, text = self.files.start_of(path), self.files.text(path)
                self.files.count(start, 0, text.count("\n"))
                self._dockerfiles[key] = dockerfile.parse(text, start, target, service.build_args)
            service.dockerfile = self._dockerfiles[key]
        else:
            message = f"There is no {self.files.name(path)} to build, or to take a port and a health check from."
            service.obstacle(at, message, "Add it before you build the image.", "build")


def _declared(tree: Tree) -> Tree:
    services, jobs = tree_in(tree, "services"), tree_in(tree, "jobs")
    if twice := next((name for name in jobs if name in services), None):
        raise twice.at.refusal("A job has the name of a service.", "Rename one of them.")
    return services | jobs


def _top_level(tree: Tree, folder: Path) -> Tree:
    top = {key: value for key, value in tree.items() if key not in ("services", "jobs", "include", "name")}
    if top.get("configs"):
        configs = {name: dict(as_tree(config, name)) for name, config in tree_in(tree, "configs").items()}
        for config in configs.values():
            if file := text_in(config, "file"):
                config["file"] = path_from(folder, file)
        top["configs"] = configs
    return top


def _take_volumes(service: Service, services: list[Service]) -> None:
    for text in service.texts("volumes_from"):
        name, _, mode = text.partition(":")
        mounts = next((other.tree("volumes") for other in services if other.name == name), {})
        taken = {path: mount._replace(read_only=mount.read_only or mode == "ro") for path, mount in mounts.items()}
        service.settings[Text("volumes", text.at)] = taken | service.tree("volumes")
