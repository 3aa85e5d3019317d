"""Values that Azure takes as they are, and that were probably meant otherwise."""

import re
from collections.abc import Iterator, Mapping, Sequence

from wizard.azure import names, sources
from wizard.deployment import Container, Cors, Dapr, Deployment, EnvVar, Resource, Weight
from wizard.deployment.findings import SetAnswer, respelling, warning
from wizard.deployment.values import Maybe, Origin, known, seen
from wizard.rules.engine import Findings, Topic, also
from wizard.rules.workloads.container_settings import plain
from wizard.wording import shown

rule = Topic("Names, tags and values").rule
_OPTION_AND_VALUE = re.compile(r"--?[A-Za-z][\w-]* +\S.*")
_SCRIPT_AND_MORE = re.compile(r"[\w./-]+\.(py|js|sh|rb|php|jar|dll) +\S.*|[\w./-]+( [\w./:-]+)* --?[A-Za-z].*")
_TAKES_A_SCRIPT = re.compile(r"-[a-z]*[ce]|--?(command|eval|exec)|/c", re.IGNORECASE)
_NEXT_VARIABLE = re.compile(r"[^=\s]*[,; ] *([A-Z][A-Z0-9_]*)=")
_NEXT_TAG = re.compile(r"[^=]*?[,; ] *([\w-]+)=")
# Dapr's own rule on Kubernetes: https://github.com/dapr/cli/issues/1136. Azure's is unconfirmed.
_DAPR_APP_ID = names.NameRule(1, 63, r"[a-z0-9]([a-z0-9-]*[a-z0-9])?", "letters, digits and inner hyphens")
_TWO_SCHEMES = re.compile(r"https?://https?://", re.IGNORECASE)
_ORIGIN = re.compile(r"\*|null|[a-z][a-z0-9+.-]*://[^/\s,;]+", re.IGNORECASE)


def joined_words(command: Sequence[Maybe[str]], args: Sequence[Maybe[str]]) -> Iterator[int]:
    """The words of a command and its arguments that seem to be several, by their position in both together."""
    words = [*command, *args]
    for index, word in enumerate(words):
        before = words[index - 1] if index else ""
        if not isinstance(word, str) or not isinstance(before, str) or _TAKES_A_SCRIPT.fullmatch(before):
            return
        program = index == 0 and bool(command) and " " in word.strip()
        # An option's value may hold anything, and so may what is handed to an entry point that we cannot see.
        free = before.startswith("-") or (index == 0 and not command)
        option = not before.startswith("-") and _OPTION_AND_VALUE.fullmatch(word)
        if program or option or (not free and _SCRIPT_AND_MORE.fullmatch(word)):
            yield index


@rule("command-not-split", Container, sources.CONTAINERS)
def command_not_split(container: Container, _: Deployment) -> Findings:
    """Each word of a command is an entry of its own.

    No shell splits an entry, so the container looks for a program or an option with spaces in its name.
    """
    if not known(container.command) or not known(container.args):
        return
    for index in joined_words(container.command, container.args):
        key = "command" if index < len(container.command) else "args"
        # The word is not repeated, as it may hold a password.
        number = index + 1 - (0 if key == "command" else len(container.command))
        whole = "command" if key == "command" else "command's arguments"
        message = f"Entry {number} of the {whole} holds spaces, and reaches the container as one word."
        yield warning(container.origin(key), message, "Split it into one entry for each word.")


@rule("variable-mistyped", EnvVar, sources.CONTAINERS)
def variable_mistyped(variable: EnvVar, _: Deployment) -> Findings:
    """A variable's name holds no space, # or =, and its value holds no further variable.

    Such lines come from a .env file or a shell, and the app never sees the variable that was meant.
    """
    name = variable.name
    if isinstance(name, str) and re.search(r"[\s=#,$\"']|:$|://", name):
        # What follows an equals sign may be a password.
        head = re.split("=|: ", name, maxsplit=1)[0]
        meant = re.fullmatch(r"(?:export|set|ENV) +([\w.]+)|\$?([\w.]+):?", name)
        guess = f"Did you mean {meant[1] or meant[2]}? " if meant else ""
        fix = respelling(variable.origin("name"), name, [meant[1] or meant[2]], cutoff=0) if meant else None
        message = f"{shown(head + ('' if head == name else '…'))} is not a name that a program looks for."
        yield warning(variable.origin("name"), message, f"{guess}Use letters, digits and underscores.", fix)
    elif isinstance(variable.value, str) and not variable.secure and _NEXT_VARIABLE.match(variable.value):
        message = f"The value of {name if known(name) else 'this variable'} seems to hold a further variable."
        yield warning(variable.origin("name"), message, "Give each variable a line of its own.")


@rule("tag-mistyped", Deployment, sources.TAGS)
def tag_mistyped(deployment: Deployment, _: Deployment) -> Findings:
    """A tag's value holds no further tag.

    Azure takes all that follows the name as one value.
    """
    yield from _tags(deployment.tags, Origin(("tags",)))


@also("tag-mistyped", Resource)
def own_tag_mistyped(resource: Resource, _: Deployment) -> Findings:
    yield from _tags(resource.own_tags or {}, resource.origin("own_tags"))


def _tags(tags: Maybe[Mapping[str, Maybe[str]]], at: Origin) -> Findings:
    for name, value in tags.items() if known(tags) else ():
        if isinstance(value, str) and (further := _NEXT_TAG.match(value)):
            message = f"The value of {shown(name)} seems to hold the tag {shown(further[1])}."
            yield warning(at.child(name), message, "Give each tag a line of its own.")


@rule("cors-origin-form", Cors, sources.CORS)
def cors_origin_form(cors: Cors, _: Deployment) -> Findings:
    """A CORS origin is a scheme and a host, with no path and no final slash.

    A browser sends just that, so nothing else ever matches.
    """
    for origin in seen(cors.allowed_origins):
        if isinstance(origin, str) and not _ORIGIN.fullmatch(origin):
            site = re.fullmatch(r"(https?://)?([\w.*-]+(:\d+)?)(/\S*)?", origin)
            meant = f"{site[1] or 'https://'}{site[2]}" if site and "." in site[2] else None
            at, guess = cors.origin("allowed_origins"), f"Did you mean {meant}? " if meant else ""
            remedy = f"{guess}Write one origin an entry, like https://www.example.com."
            fix = SetAnswer(at, meant, f"Use {meant}", replaces=origin) if meant else None
            yield warning(at, f"{shown(origin)} is not an origin.", remedy, fix)


@also("name-invalid", Dapr)
def dapr_app_id(dapr: Dapr, _: Deployment) -> Findings:
    if isinstance(dapr.app_id, str) and not _DAPR_APP_ID.allows(dapr.app_id.lower()):
        remedy = f"Use up to {_DAPR_APP_ID.longest} {_DAPR_APP_ID.words}."
        yield warning(dapr.origin("app_id"), f"{shown(dapr.app_id)} is not a valid Dapr app ID.", remedy)


@also("name-invalid", Weight)
def weighted_revision(weight: Weight, _: Deployment) -> Findings:
    # Azure chooses suffixes that we could not, such as 0000001, so only the characters count.
    if isinstance(weight.revision, str) and re.search(r"[^A-Za-z0-9-]", weight.revision):
        remedy = "Give only what follows the two hyphens in the revision's name."
        yield warning(weight.origin("revision"), f"{shown(weight.revision)} is not a revision's suffix.", remedy)


@rule("scheme-repeated", EnvVar, sources.AZURERM_SERVICES)
def scheme_repeated(variable: EnvVar, _: Deployment) -> Findings:
    """A variable does not put https:// before a value that is a whole URL already.

    Some attributes are host names and others URLs. With two schemes, the app looks for a host named https.
    """
    if _TWO_SCHEMES.match(plain(variable.value)):
        yield warning(variable.origin("value"), "This address starts with two schemes.", "Remove one.")
