"""One service of a project, after its files are merged."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wizard.compose import images
from wizard.compose.dockerfile import Dockerfile
from wizard.compose.forms import Mount, Port, Words
from wizard.compose.notes import Kind, Notes
from wizard.compose.text import Place, Text, Tree, key_of, text_in, tree_in


class SettingsFile(NamedTuple):
    at: Place
    source: Path
    target: str


@dataclass(eq=False)
class Service:
    name: Text
    settings: Tree
    """In the forms of `forms.long_form`."""
    folder: Path
    notes: Notes
    """Those of the whole project."""
    env: dict[Text, Text] = field(default_factory=dict)
    """From its env files and its own settings."""
    build_args: dict[Text, Text] = field(default_factory=dict)
    routes: list[Text] = field(default_factory=list)
    """The lines of its settings files, which may name other services, and which nothing rewrites."""
    started: list[Text] = field(default_factory=list)
    """The lines of what its image starts."""
    files: list[SettingsFile] = field(default_factory=list)
    secret_files: dict[Text, Text] = field(default_factory=dict)
    """The names of its secrets, by the paths that it reads them from."""
    shares: list[Mount] = field(default_factory=list)
    """Its volumes, and those of its bind mounts that hold data."""
    steps: list["Service"] = field(default_factory=list)
    """What runs before it starts."""
    is_job: bool = False
    """It is declared among the jobs."""
    dockerfile: Dockerfile = field(default_factory=Dockerfile)

    def note(self, kind: Kind, at: Place, message: str, remedy: str, *, by_flag: bool = False) -> None:
        self.notes.add(kind, at, message, remedy, self.name, by_flag=by_flag)

    def obstacle(self, at: Place, problem: str, fix: str, until: str = "") -> None:
        self.notes.obstacle(at, problem, fix, self.name, until)

    def at(self, setting: str) -> Place:
        return key_of(self.settings, setting).at if setting in self.settings else self.name.at

    def text(self, setting: str) -> Text | None:
        return text_in(self.settings, setting)

    def tree(self, *path: str) -> Tree:
        return tree_in(self.settings, *path)

    def texts(self, setting: str) -> list[Text]:
        return list(self.settings.get(setting) or ())

    @property
    def built(self) -> bool:
        return self.settings.get("build") is not None

    @property
    def context(self) -> Path | None:
        """The folder that it is built from, if that is on this machine."""
        context = (self.tree("build").get("context") or self.folder) if self.built else None
        return context if isinstance(context, Path) else None

    @property
    def image(self) -> str:
        """Its image, or the one that it is built on."""
        return (self.dockerfile.base if self.built else self.text("image")) or ""

    @property
    def command_line(self) -> str:
        """What it runs, as far as the project says."""
        own = [self.dockerfile.entrypoint, self.dockerfile.command]
        if self.settings.get("entrypoint") is not None:
            own = []
        elif self.texts("command"):
            own = own[:1]
        return " ".join(filter(None, [*own, *self.words]))

    @property
    def restart(self) -> str:
        return self.text("restart") or text_in(self.tree("deploy", "restart_policy"), "condition") or ""

    @property
    def ports(self) -> list[Port]:
        """Those that Compose publishes on the host."""
        return list(self.settings.get("ports") or ())

    @property
    def exposed(self) -> list[Port]:
        return list(self.settings.get("expose") or ())

    @property
    def mounts(self) -> list[Mount]:
        return list(self.tree("volumes").values())

    @property
    def variables(self) -> dict[str, Text]:
        """What its container sees: the image's, with its own over them."""
        return self.dockerfile.variables | self.env

    @property
    def words(self) -> Words:
        return (*self.texts("entrypoint"), *self.texts("command"))

    @property
    def dependencies(self) -> list[Text]:
        return [*self.tree("depends_on"), *(link.piece(link.partition(":")[0]) for link in self.texts("links"))]

    @cached_property
    def software(self) -> images.Software:
        """What its image, or the image that it is built on, is known to be."""
        return images.identify(self.image, self.words, self.name)
