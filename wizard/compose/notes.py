"""What the import guessed, changed or left out, and what stops the project from running."""

from typing import Literal, NamedTuple

from wizard.answers.mentions import Key, Sentence, key_to
from wizard.compose.text import Place, to_show

Kind = Literal["obstacle", "warning", "guessed", "changed", "left out"]


def app_key(dotted: str) -> Key:
    """For a remedy that names an answer of any app."""
    return Key(("apps", 0, *dotted.split(".")), dotted)


MAKE_PUBLIC = Sentence("set ", key_to(app_key("ingress.reach"), "internet"))


class Note(NamedTuple):
    kind: Kind
    file: str
    line: int
    message: str
    remedy: str
    service: str = ""
    """The Compose service that it is about. A note on several has none, and an obstacle the first."""
    until: str = ""
    """For an obstacle, the workload's answer whose change mends it, like env.DB_HOST."""
    by_flag: bool = False
    """The remedy is a flag for what the screens offer as a choice."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


class Notes:
    def __init__(self) -> None:
        self._notes: dict[Note, dict[str, None]] = {}

    def add(
        self, kind: Kind, at: Place, message: str, remedy: str, service: str = "", *, by_flag: bool = False
    ) -> None:
        """A line that several services share, through an anchor or a file, gets one note."""
        self._keep(Note(kind, to_show(at.file), at.line, to_show(message), to_show(remedy), by_flag=by_flag), service)

    def obstacle(self, at: Place, problem: str, fix: str, service: str = "", until: str = "") -> None:
        self._keep(Note("obstacle", to_show(at.file), at.line, to_show(problem), to_show(fix), until=until), service)

    def _keep(self, note: Note, service: str) -> None:
        self._notes.setdefault(note, {})[str(service)] = None

    def in_order(self) -> list[Note]:
        """Without the obstacles."""
        noted = ((note, who) for note, who in self._notes.items() if note.kind != "obstacle")
        notes = [note._replace(service=min(who) if len(who) == 1 else "") for note, who in noted]
        files = list(dict.fromkeys(note.file for note in notes))
        return sorted(notes, key=lambda note: (note.kind != "warning", files.index(note.file), note.line))

    def obstacles(self) -> list[Note]:
        """What is said of several lines is said once, at the first."""
        found: dict[str, Note] = {}
        for note, who in self._notes.items():
            if note.kind == "obstacle":
                found.setdefault(note.message, note._replace(service=next(iter(who))))
        return list(found.values())
