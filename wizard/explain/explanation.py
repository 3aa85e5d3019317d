"""One entry of the catalogue, and how it reads in a terminal."""

from dataclasses import dataclass

from wizard.wording import wrapped


@dataclass(frozen=True)
class Cause:
    cause: str
    fix: str
    signs: tuple[str, ...] = ()
    """Patterns, like an entry's `messages`, that put this cause first when the error holds one."""


@dataclass(frozen=True)
class Explanation:
    """A failure, its causes from most to least likely, and the text by which it is known.

    `messages` and `symptoms` hold patterns of plain phrases, not regular expressions: `a | b + c` needs
    `a` or `b`, and also `c`, in any order. Letter case and punctuation never count.
    """

    id: str
    title: str
    causes: tuple[Cause, ...]
    command: str
    """One shell command a line, with <placeholders>."""
    reading: str
    """How the command's output tells the causes apart."""
    sources: tuple[str, ...]
    codes: tuple[str, ...] = ()
    messages: tuple[str, ...] = ()
    """What Azure or a provider prints. Spaces are ignored too, so a line may break anywhere."""
    symptoms: tuple[str, ...] = ()
    """What a person might say. These match whole words, and only in a short text."""
    narrows: tuple[str, ...] = ()
    """Ids of the more general entries that this one replaces when both fit the same error."""
    fallback: bool = False
    """Whether it is about a whole family of errors, and so counts only where no other entry fits."""
    rules: tuple[str, ...] = ()
    """Ids of the rules that predict this failure. A rule's error codes are those of the entries that name it."""

    def as_text(self, width: int = 80) -> str:
        """Plain text. Commands and addresses stay whole, whatever the width, so that they can be copied."""
        several = len(self.causes) > 1
        lines = [*wrapped(f"{self.title} [{self.id}]", width), "", "Likely causes:" if several else "Likely cause:"]
        for number, cause in enumerate(self.causes, start=1):
            lines += wrapped(cause.cause, width, f"  {number}. ")
            lines += wrapped(f"Fix: {cause.fix}", width, "     ")
        lines += ["", "To tell them apart:" if several else "To confirm it:"]
        lines += [f"    {command}" for command in self.command.splitlines()]
        lines += wrapped(self.reading, width, "  ")
        if self.rules:
            lines += ["", *wrapped(f"Rules that look for this before an apply: {', '.join(self.rules)}.", width)]
        lines += ["", "Sources:", *(f"  {source}" for source in self.sources)]
        return "\n".join(lines)
