"""The kinds of value that an answer can be, in the spellings that people use."""

import re
import unicodedata
from ipaddress import IPv4Address, IPv4Network
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, WithJsonSchema

from wizard.answers.base import problem
from wizard.azure import ids, regions
from wizard.azure.skus import SKUS
from wizard.wording import did_you_mean, shown

MAX_TEXT = 32_768
_NUMBER = r"(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})"


def _text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise problem("Text is expected here, not a list or a mapping.", "Put the value in quotes.")
    text = str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
    if len(text) > MAX_TEXT:
        raise problem(f"This text is over the limit of {MAX_TEXT:,} characters.", "Shorten it.")
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise problem("This text holds half of a surrogate pair.", "Write the character itself.")
    # Terraform stores every string in this form.
    return unicodedata.normalize("NFC", text)


def _word(value: Any) -> str:
    word = _text(value).strip()
    if not word:
        raise problem("This is empty.", "Give a value, or remove it.")
    if not word.isprintable():
        raise problem(f"{shown(word)} holds a line break or an invisible character.", "Type it on one line.")
    return word


def _stripped(value: Any) -> Any:
    if isinstance(value, str) and len(value) > MAX_TEXT:
        return _text(value)
    return value.strip() if isinstance(value, str) else value


def matching(pattern: str, what: str, remedy: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise problem(f"{shown(value)} is not {what}.", remedy)
        return value

    return AfterValidator(check)


def one_of(*options: Any) -> BeforeValidator:
    spellings = {str(option).lower().replace("_", "-"): option for option in options}

    def choose(value: Any) -> Any:
        word = _word(value)
        found = spellings.get(word.lower().replace("_", "-").replace(" ", "-"))
        if found is None:
            listed = [str(option) for option in options]
            guess = did_you_mean(word, listed)
            raise problem(f"{shown(word)} is not a choice here.", f"{guess}Choose from {', '.join(listed)}.")
        return found

    return BeforeValidator(choose)


def _cpu(value: Any) -> float:
    match = re.fullmatch(rf"{_NUMBER} ?(m|v?cpus?|cores?)?", _word(value).lower())
    if not match or not float(match[1]):
        raise problem(f"{shown(value)} is not an amount of CPU.", "Write vCPUs above 0, with a dot: 0.5 or 2.")
    return float(match[1]) / (1000 if match[2] == "m" else 1)


def _memory(value: Any) -> float:
    match = re.fullmatch(rf"{_NUMBER} ?(?:([gm])i?b?)?", _word(value).lower())
    if not match or not float(match[1]):
        raise problem(f"{shown(value)} is not an amount of memory.", "Write it like 512Mi, 1.5Gi or 4Gi.")
    return round(float(match[1]) / (1024 if match[2] == "m" else 1), 9) or 1e-9


def _decimal(number: float) -> str:
    return f"{number:.9f}".rstrip("0").rstrip(".")


def _network(value: Any) -> IPv4Network:
    text = _word(value).replace(" ", "")
    try:
        network = IPv4Network(text, strict=False)
    except ValueError:
        raise problem(f"{shown(text)} is not an IPv4 range.", "Write it like 10.0.0.0/24.") from None
    if network.network_address != IPv4Address(text.partition("/")[0]):
        raise problem(f"{text} does not start where a /{network.prefixlen} starts.", f"Did you mean {network}?")
    return network


def _address(value: Any) -> str:
    try:
        return str(IPv4Address(_word(value)))
    except ValueError:
        raise problem(f"{shown(value)} is not an IPv4 address.", "Write it like 10.0.1.4.") from None


def _id(value: Any, resource_type: str) -> str:
    parsed = ids.parse(_word(value), resource_type)
    if parsed is None:
        raise problem(f"This is not the ID of a {resource_type}.", f"Write {ids.example(resource_type)}.")
    return str(parsed)


def _id_of(resource_type: str) -> BeforeValidator:
    return BeforeValidator(lambda value: _id(value, resource_type))


def _group(value: Any) -> str:
    word = _word(value)
    return _id(word, ids.RESOURCE_GROUP) if "/" in word else word


def _group_port(value: Any) -> str:
    match = re.fullmatch(r"(\d{1,5}) ?(?:/ ?(tcp|udp))?", _word(value).lower())
    if not match or not 1 <= int(match[1]) <= 65535:
        raise problem(f"{shown(value)} is not a port.", "Write 1 to 65535, like 8080 or 53/udp.")
    return f"{int(match[1])}/udp" if match[2] == "udp" else str(int(match[1]))


def distinct_keys(given: Any) -> Any:
    if isinstance(given, dict) and len({_word(key) for key in given}) < len(given):
        raise problem("A name is given twice.", "Keep one of them.")
    return given


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _command(value: Any) -> Any:
    if isinstance(value, str) and len(value.split()) > 1:
        raise problem("No shell splits this into words.", 'Write a list, like [python, app.py] or [sh, -c, "a && b"].')
    return _listed(value)


def _spelled(*kinds: str, **more: Any) -> WithJsonSchema:
    return WithJsonSchema({"type": list(kinds), **more})


Stripped = BeforeValidator(_stripped)
Listed = BeforeValidator(_listed)

Text = Annotated[str, BeforeValidator(_text), _spelled("string", "number", "boolean")]
Word = Annotated[str, BeforeValidator(_word)]
# Not `str.lower` itself: pydantic reads the signature at each use, which is slow for a built-in.
Name = Annotated[Word, AfterValidator(lambda word: word.lower())]
Region = Annotated[
    Word,
    AfterValidator(regions.normalise),
    matching(r"[a-z][a-z0-9]{2,39}", "a region's name", "Write it like westeurope or West Europe."),
    _spelled("string", examples=sorted(regions.ALL)),
]
SkuName = Annotated[str, one_of(*SKUS), WithJsonSchema({"enum": list(SKUS)})]
Image = Annotated[
    Word,
    matching(
        r"(?a)([A-Za-z0-9.-]+(:\d+)?/)?[a-z0-9][a-z0-9._/-]*(?<![./_-])(:\w[\w.-]{0,127})?(@sha256:[0-9a-f]{64})?",
        "an image's name",
        "Write [host/]repository[:tag] in lowercase, with no https://, like ghcr.io/acme/api:1.0.",
    ),
]
Host = Annotated[
    Name,
    matching(r"(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)+(:\d+)?", "a host's name", "Write it like api.example.com."),
]
Path = Annotated[Word, matching(r"/.*", "a path", "Start it with a slash.")]
Flag = Annotated[bool, Stripped]
Count = Annotated[int, Field(ge=0, le=100_000), Stripped]
Positive = Annotated[int, Field(ge=1, le=10_000_000), Stripped]
Port = Annotated[int, Field(ge=1, le=65535), Stripped]
GroupPort = Annotated[str, BeforeValidator(_group_port), _spelled("string", "integer")]
Cpu = Annotated[float, BeforeValidator(_cpu), PlainSerializer(_decimal), _spelled("number", "string")]
Memory = Annotated[
    float,
    BeforeValidator(_memory),
    PlainSerializer(lambda memory: f"{_decimal(memory)}Gi"),
    _spelled("string", "number"),
]
Cidr = Annotated[IPv4Network, BeforeValidator(_network), _spelled("string")]
Address = Annotated[str, BeforeValidator(_address)]
Command = Annotated[list[Text], BeforeValidator(_command)]
Texts = Annotated[dict[Word, Text], BeforeValidator(distinct_keys)]
Words = Annotated[list[Word], Listed]

GroupName = Annotated[str, BeforeValidator(_group)]
NetworkId = Annotated[str, _id_of(ids.NETWORK)]
SubnetId = Annotated[str, _id_of(ids.SUBNET)]
EnvironmentId = Annotated[str, _id_of(ids.ENVIRONMENT)]
RegistryId = Annotated[str, _id_of(ids.REGISTRY)]
WorkspaceId = Annotated[str, _id_of(ids.WORKSPACE)]
IdentityId = Annotated[str, _id_of(ids.IDENTITY)]
VaultId = Annotated[str, _id_of(ids.VAULT)]
