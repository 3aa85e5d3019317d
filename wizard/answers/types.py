"""The kinds of value that an answer can be, in the spellings that people use."""

import re
import unicodedata
from collections.abc import Callable
from ipaddress import IPv4Address, IPv4Network
from typing import Annotated, Any, get_args

from pydantic import AfterValidator, BeforeValidator, Field, GetPydanticSchema, PlainSerializer, WithJsonSchema

from wizard.answers import addresses, several
from wizard.answers.base import problem, with_clean_keys
from wizard.answers.scalars import Bare, Cut
from wizard.azure import ids, images, names, regions
from wizard.azure.skus import SKUS
from wizard.wording import closest, did_you_mean, shown

MAX_TEXT = 32_768
_QUOTES = "\"'\u201c\u201d\u2018\u2019"
_NUMBER = r"(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})"
_NAMES_IN_IDS = {
    ids.NETWORK: names.NETWORK,
    ids.SUBNET: names.NETWORK_PART,
    ids.REGISTRY: names.REGISTRY,
    ids.WORKSPACE: names.WORKSPACE,
    ids.IDENTITY: names.IDENTITY,
    ids.VAULT: names.VAULT,
}


def _text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise problem("Text is expected here, not a list or a mapping.", "Put the value in quotes.")
    several.refuse_misread(value)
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
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}([.,' ]\d{3})+", value.strip()):
        digits = re.sub(r"\D", "", value)
        message = f"{shown(value)} holds a comma, a dot or a space."
        # 1,000 is one number, and 80,443 is two.
        raise problem(message, "Write one number, in digits only.", digits if digits.endswith("00") else None)
    if isinstance(value, Bare):
        raise problem("This has no value.", "Give it one.")
    if isinstance(value, Cut):
        raise problem(f"{shown(value)} holds a comma.", "Give one value, and each further name a colon and a value.")
    return value.strip() if isinstance(value, str) else value


def _pieces(text: str) -> list[str]:
    """What may have been meant by text that was pasted with quotes, or as an address or an ID."""
    bare = re.sub(r"^\w+://", "", text.strip(_QUOTES)).rstrip("/")
    host, _, path = bare.partition("/")
    located = re.search(r"://|^/subscriptions/|\.windows\.net", text)
    return [bare, bare.lower(), *([path.rpartition("/")[2], host, host.partition(".")[0]] if located else [])]


def satisfying(fits: Callable[[str], object], what: str, remedy: str) -> AfterValidator:
    def check(value: str) -> str:
        if not fits(value):
            meant = next((piece for piece in _pieces(value) if piece and fits(piece)), None)
            raise problem(f"{shown(value)} is not {what}.", remedy, meant)
        return value

    return AfterValidator(check)


def matching(pattern: str, what: str, remedy: str) -> AfterValidator:
    return satisfying(lambda value: re.fullmatch(pattern, value), what, remedy)


def named(naming: names.NameRule, what: str) -> AfterValidator:
    """For the name of something in Azure that no rule sees, because the deployment does not create it."""
    pattern = re.sub(r"^(\(\?a\))?", rf"\1(?=.{{{naming.shortest},{naming.longest}}}$)", naming.pattern, count=1)
    return matching(pattern, what, f"Give only its name: {naming.shortest} to {naming.longest} {naming.words}.")


def _one_of(*options: Any) -> BeforeValidator:
    spellings = {str(option).lower().replace("_", "-"): option for option in options}

    def choose(value: Any) -> Any:
        word = _word(value)
        found = spellings.get(word.lower().replace("_", "-").replace(" ", "-"))
        if found is None:
            listed = [str(option) for option in options]
            guess = did_you_mean(word, listed)
            raise problem(
                f"{shown(word)} is not a choice here.",
                f"{guess}Choose from {', '.join(listed)}.",
                closest(word, listed),
            )
        return found

    return BeforeValidator(choose)


def choice() -> GetPydanticSchema:
    """Beside a `Literal`, takes its options in any letter case, and suggests the one that was meant."""

    # A new one for each question, or typing's cache would take the same options in another order for the same type.
    def schema(literal: Any, handler: Any) -> Any:
        return _one_of(*get_args(literal)).__get_pydantic_core_schema__(literal, handler)

    return GetPydanticSchema(schema)


def _amount(value: Any) -> str:
    """With a dot for a decimal comma. In 1,024 the comma could be either."""
    text = _word(str(value) if isinstance(value, Cut) else value).lower()
    if re.match(r"[1-9]\d{0,2},\d{3}(?!\d)", text):
        raise problem(f"The comma in {shown(text)} can be read in two ways.", "Write a dot for decimals, or no comma.")
    return re.sub(r"^(\d+),(?=\d)", r"\1.", text)


def _cpu(value: Any) -> float:
    match = re.fullmatch(rf"{_NUMBER} ?(m|v?cpus?|cores?)?", _amount(value))
    if not match or not float(match[1]):
        raise problem(f"{shown(value)} is not an amount of CPU.", "Write vCPUs above 0, with a dot: 0.5 or 2.")
    return float(match[1]) / (1000 if match[2] == "m" else 1)


def _memory(value: Any) -> float:
    match = re.fullmatch(rf"{_NUMBER} ?(?:([gm])i?b?)?", _amount(value))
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
        raise problem(
            f"{text} does not start where a /{network.prefixlen} starts.", f"Did you mean {network}?", str(network)
        )
    return network


def _address(value: Any) -> str:
    try:
        return str(IPv4Address(_word(value)))
    except ValueError:
        raise problem(f"{shown(value)} is not an IPv4 address.", "Write it like 10.0.1.4.") from None


def checked_id(value: Any, resource_type: str) -> str:
    """The ID in Azure's spelling, or `{ref: ADDRESS}` for one that the user's Terraform has."""
    if (address := addresses.given_as_reference(value)) is not None:
        return addresses.as_reference(address)
    text = _word(value)
    parsed = ids.parse(text, resource_type)
    if parsed is None:
        # The portal's address holds the ID, and so does the ID of anything inside the resource.
        inside = re.search(r"(?i)subscriptions/.*", text.strip(_QUOTES))
        segments = f"/{inside[0]}".split("/") if inside else []
        meant = ids.parse("/".join(segments[: str(ids.example(resource_type)).count("/") + 1]), resource_type)
        remedy = f"Write {meant or ids.example(resource_type)}."
        raise problem(f"This is not the ID of a {resource_type}.", remedy, meant and str(meant))
    for name, naming in ((parsed.group, names.RESOURCE_GROUP), (parsed.name, _NAMES_IN_IDS.get(resource_type))):
        # Azure ignores letter case in an ID.
        if naming and not re.fullmatch(naming.pattern, name.lower()):
            remedy = f"Copy the ID from the portal: such a name has {naming.words}."
            raise problem(f"{shown(name)} in this ID is not a name that Azure allows there.", remedy)
    return str(parsed)


def id_of(resource_type: str) -> BeforeValidator:
    return BeforeValidator(lambda value: checked_id(value, resource_type))


def _group(value: Any) -> str:
    if addresses.given_as_reference(value) is not None or "/" in (word := _word(value)):
        return checked_id(value, ids.RESOURCE_GROUP)
    naming = names.RESOURCE_GROUP
    if not naming.allows(word):
        raise problem(f"{shown(word)} is not a resource group's name.", f"Use up to {naming.longest} {naming.words}.")
    return word


def _saved_id(text: str) -> Any:
    address = addresses.given_as_reference(text)
    return {"ref": address} if address else text


def _group_port(value: Any) -> str:
    match = re.fullmatch(r"(\d{1,5}) ?(?:/ ?(tcp|udp))?", _word(value).lower())
    if not match or not 1 <= int(match[1]) <= 65535:
        raise problem(f"{shown(value)} is not a port.", "Write 1 to 65535, like 8080 or 53/udp.")
    return f"{int(match[1])}/udp" if match[2] == "udp" else str(int(match[1]))


def distinct_keys(given: Any) -> Any:
    given = several.pairs(given)
    if isinstance(given, dict) and len({_word(key) for key in given}) < len(given):
        raise problem("A name is given twice.", "Keep one of them.")
    return given


def by_key(given: Any) -> Any:
    """Pairs whose names are keys of ours, and so may be spelled as loosely as any other."""
    given = several.pairs(given)
    return with_clean_keys(given) if isinstance(given, dict) else given


def _spaced(value: Any) -> Any:
    listed = several.entries(value)
    if not isinstance(listed, list):
        return listed
    return [word for item in listed for word in (item.split() or [item] if isinstance(item, str) else [item])]


def _spelled(*kinds: str, **more: Any) -> WithJsonSchema:
    return WithJsonSchema({"type": list(kinds), **more})


Stripped = BeforeValidator(_stripped)
Listed = BeforeValidator(several.entries)
Split = BeforeValidator(several.words)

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
SkuName = Annotated[str, _one_of(*SKUS), WithJsonSchema({"enum": list(SKUS)})]
Image = Annotated[
    Word,
    satisfying(
        lambda text: images.parse(text).is_valid,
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
Command = Annotated[list[Text], Split]
Texts = Annotated[dict[Word, Text], BeforeValidator(distinct_keys)]
Words = Annotated[list[Word], BeforeValidator(_spaced)]

StorageAccountName = Annotated[Name, named(names.STORAGE_ACCOUNT, "a storage account's name")]
# Blob containers and queues are named as file shares are.
BlobContainerName = Annotated[Name, named(names.SHARE, "a blob container's name")]
BlobName = Annotated[
    Word,
    matching(
        r"(?!.*://|/|[^/]*\.windows\.net/).{0,1023}[^./]",
        "a blob's name",
        "Give only its name, like shop.tfstate, with no slash at either end and no final dot.",
    ),
]
TerraformAddress = Annotated[Word, AfterValidator(addresses.address)]
IdOrReference = Annotated[str, PlainSerializer(_saved_id), _spelled("string", "object")]
GroupName = Annotated[IdOrReference, BeforeValidator(_group)]
NetworkId = Annotated[IdOrReference, id_of(ids.NETWORK)]
SubnetId = Annotated[IdOrReference, id_of(ids.SUBNET)]
EnvironmentId = Annotated[IdOrReference, id_of(ids.ENVIRONMENT)]
RegistryId = Annotated[IdOrReference, id_of(ids.REGISTRY)]
WorkspaceId = Annotated[IdOrReference, id_of(ids.WORKSPACE)]
IdentityId = Annotated[IdOrReference, id_of(ids.IDENTITY)]
VaultId = Annotated[IdOrReference, id_of(ids.VAULT)]
