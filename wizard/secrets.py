"""The one detector of passwords, keys and tokens: for the import, the draft, the rules and every message.

It says how sure it is, and each caller decides how much doubt it can afford.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple


class Confidence(IntEnum):
    NONE = 0
    REMOTE = 1
    """A long word that a checksum could be too. The import and the draft withhold from here on."""
    POSSIBLE = 2
    """Messages hide from here on."""
    LIKELY = 3
    """A guess from a name or a command's option. The rules warn from here on."""
    CERTAIN = 4
    """Its shape gives it away. In answers, it stops the write."""


NONE, REMOTE, POSSIBLE, LIKELY, CERTAIN = Confidence
HIDDEN = "…"
Span = tuple[int, int]


class Match(NamedTuple):
    start: int
    end: int
    confidence: Confidence


# Names. Patterns are compiled on first use, since most runs need few of them.

_SECRET_WORD = (
    r"\w*(password|passwd|passwort|passphrase|passcode|secret|token|pwd|pswd|psw|pw)"
    r"|\w*(api|access|account|private|priv|secret|master|auth|signing|sign|encryption|crypt|license|licence|app"
    r"|client|session|subscription|shared|jwt|hmac|admin|service|deploy)keys?"
    r"|(?!(by|com|sur|tres|encom|over|under|low|high|band|multi|one|single|first|second)pass$)\w*pass"
    r"|masterauth|secretkeybase|\w*(password|passwd)(prod|dev|test)|contrasena|motdepasse|senha|wachtwoord"
)
# These name a secret as often as not, so the value decides.
_DOUBTFUL_WORD = (
    r"(?!(mon|tur|don|hoc|joc|whis|hot|val|turn)key$)\w*key|keys|passwords|secrets|\w*salt|pepper|\w*credentials?"
    r"|(bind)?creds?|psk|pat|sas|webhook"
)
_DOUBTFUL_ENDING = (
    r"auth|authorization|cookie|license|licence|pin|hash|signature|sig|bearer|jwt|mnemonic|private|seed|otp|totp|tokens"
    r"|hmac|sk|unseal"
)
_CODE = r"(access|license|licence|activation|invite|recovery|unlock)code$"
# After one of these, the name is about a secret, and does not hold one.
_ABOUT = (
    r"file(name)?|path|dir(ectory)?|folder|location|ttl|length|len|size|bits|expir\w*|lifetime|lifespan|timeout|age"
    r"|seconds|minutes|hours|days|ms|names?|host|port|type|kind|methods?|mode|header|enabled?|disabled?|required"
    r"|algorithm|algo?|user(name)?|email|version|tag|image|prefix|suffix|policy|provider|backend|driver|plugin|encoding"
    r"|encryption|format|issuer|audience|limit|count|interval|rounds|url|uri|endpoint|(de)?serializer|converter|store"
    r"|storage|stdin|region|scopes?|field|param(eter)?|claim|strategy|rotation|validity|duration|regex|pattern|subject"
    r"|template|hashers?|hashing|complexity|strength|attempts|domain|arn|ref|source|separator|delimiter|layout|through|vault"
    r"|leeway|rate|namespace|hint"
)
# A key of a table, a cache or a message, or one that is meant to be handed out.
_OPEN_KEY = (
    r"(public|publishable|site|partition|row|sort|range|foreign|routing|binding|cache|idempotency|lookup|group|shard"
    r"|object|blob|state|project|message|label|tag|meta|modifier)keys?$"
)
_QUALIFIER = r"base|value|b|hash|old|new|prod|production|dev|test|staging|root|admin|primary|secondary|plain|text"

# Values.

_SWITCH = r"(?i)true|false|yes|no|on|off|none|null|enabled?|disabled?|required|optional|0|1|"
_KEY_FILE = r"\.?/[\w./-]+\.(pem|key|crt|json|p12|pfx|jks|txt)|/run/secrets/[\w.-]+"
# What a shell, a template or the reader fills in later.
_REFERENCE = (
    r"""["']?(\$[A-Z_][A-Z0-9_]*|\$\{\w+(:?[-?])?\}|\$\(.*|\$?\{\{.*|#?\{[\w.]+\}#?|%\w+%|%(\(\w+\))?s"""
    r"""|<[\w -]+>|\*{3,}"""
    r"""|\$\{(var|local|module|data)\..*|(var|local|each|module|data|(azurerm|azapi|random)_\w+)\.[\w.\[\]]+"""
    r"""|@Microsoft\.KeyVault\(.*)["']?;?"""
)
_QUOTED = r"""\\?"((?:[^"\\]|\\[^"])+)\\?"|'([^']+)'"""
_VALUE = rf"""(?:{_QUOTED}|([^\s;&|"']+))"""
_NAME = r"([\w.-]{1,80})"

# What leads up to a value and holds its name, and then the value. Each is tried only on text that has its sign.
_NAMED = (
    ("=", rf"""(?<![\w.-]){_NAME}\\?["']?\]?[ \t]{{0,40}}:?=>?[ \t]{{0,40}}""", rf"""{_QUOTED}|([^\s;&"']+)"""),
    (":", rf"""(?<![\w.-]){_NAME}\\?["']?[ \t]{{0,40}}:(?![/=])[ \t]{{0,40}}""", rf"""{_QUOTED}|([^\s;&"']+)"""),
    ("-", r"(?<!\S)--?([\w.-]{2,80})\s+", rf"{_QUOTED}|([^\s-]\S*)"),
    ("(", rf"""\(\s*["']{_NAME}["']\s*,\s*""", _QUOTED),
    ("<", r"<([\w.:-]{1,80})(?: [^<>]{0,200})?>\s*(?:<!\[CDATA\[)?", r"([^<\s][^<]{0,500}?)\s*(?:\]\]>)?</"),
    (
        "value",
        rf"""(?i)\b(?:key|name)["']?\s?[=:]\s?["']?{_NAME}["']?[\s,>]{{1,40}}["'<]?value["']?\s?[=:>]\s?""",
        _VALUE,
    ),
)
# A name, a space and a value, as in redis.conf or .netrc. Prose looks the same, so the value has to look the part.
_SPACED = rf"""(?<![\w./-]){_NAME}(?=[ \t]+["']?([^\s"';=:][^\s"';]*))"""


def _option(programs: str, option: str) -> str:
    return rf"\b(?:{programs})\b[^;&|\n]{{0,300}}?\s{option}{_VALUE}"


_PREFIXED = (
    r"(?:[sr]k_(?:live|test)_|sk-(?:proj|ant|svcacct)-|gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|dckr_pat_|xox[abeprs]-"
    r"|xapp-\d-|whsec_|shp(?:at|ss|ca)_|dop_v1_|hvs\.|pypi-AgE|GOCSPX-)[\w.-]{12,}"
    r"|(?:npm_|hf_|sk-|gsk_)[A-Za-z\d]{30,}|(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{30,}|SG\.[\w-]{16,}\.[\w-]{16,}"
    r"|eyJ[\w-]{8,500}\.eyJ[\w-]{8,}\.[\w-]*|[\w~.-]{3}\dQ~[\w~.-]{31,34}"
)
# Each with the signs, in lowercase, of which the text must have one.
_SHAPES: tuple[tuple[tuple[str, ...], Confidence, str], ...] = (
    # In an address. The user and the password may each hold an @, so the password runs to the last one.
    (("@",), CERTAIN, r"""://[^\s/:?#\["',]{0,200}:(?!\d{1,5}[,;?#"'])([^\s/"']{1,500})@(?=[^\s@/]*(?:/|\s|$))"""),
    (("@",), LIKELY, r"""://[^\s/:?#\["',]{0,200}:(?!\d{1,5}[/,;?#"']|[${…][^/@]{0,80}/)(\S{1,500})@"""),
    (("@",), POSSIBLE, r"://[^\s/:@]{0,200}:(\d{1,5}/[^@\s,;?]{1,200})@"),
    (("@",), LIKELY, r"://([^\s/:@]{0,200}\d[^\s/:@]{0,200})(?<=[^\s/:@]{16})@"),
    (("@",), POSSIBLE, r"https?://([^\s/:@]{1,500})@|://([^\s/:@]{16,500})@"),
    (("@",), LIKELY, r"(?<![^\s=:])[\w.-]{1,80}[:/]((?!//)\S{1,200})@(?:tcp\(|\(|//|(?!sha\d+:)[\w.-]+:\d)"),
    (("@",), POSSIBLE, r"(?<![^\s=])(?!mailto:|sip:)[\w.-]{1,80}:([^\s/]{1,200})@(?!sha\d+:)[\w.-]+"),
    (("@",), LIKELY, r"(?<![^\s=])[a-z][\w+]{1,20}://[\w.@-]{1,80}:(?!\d+\b)([^\s/@]{1,80} [^\s/@]{1,80})@[\w.-]+[:/]"),
    (("%40",), LIKELY, r"(?i)%3A%2F%2F[\w.-]{0,80}%3A([^\s&]{1,200})%40"),
    (("oracle", "sqlplus"), LIKELY, r"(?:jdbc:oracle:\w+:|\bsqlplus\s+(?:-\w+\s+)?)\w+/([^\s@]+)"),
    (("/bot",), LIKELY, r"api\.telegram\.org/bot(\d+:[\w-]+)"),
    (("-team=",), LIKELY, r"x-honeycomb-team=([^\s,]+)"),
    (("hooks",), CERTAIN, r"hooks\.slack\.com/services/(\w+/\w+/\w+)|/api/webhooks/\d+/([\w-]{20,})"),
    (("hook",), LIKELY, r"hooks\.slack\.com/(\S+)|/api/webhooks/(\S+)|\.webhook\.office\.com/(\S+)"),
    (("code=",), LIKELY, r"[?&]code=([\w%=/+-]{20,})"),
    (("key=", "sig="), CERTAIN, r"(?i)(?:\b(?:account|sharedaccess)key|[?&]sig)=([\w%+/=-]{20,})"),
    (("sig=",), LIKELY, r"(?i)\bsig=([^\s;&]+)"),
    # On a command line, in a header or in SQL.
    (("-u",), LIKELY, r"""(?<!\S)(?:-[uU]|--(?:proxy-)?user)[ =]*["']?[^\s:%$]{1,80}[:%](?!\d+\b)([^\s"']+)"""),
    (("lftp",), LIKELY, _option("lftp", r"-u\s*[^\s,]{1,80},")),
    (("mysql", "mariadb", "7z"), LIKELY, _option(r"mysql\w*|mariadb[\w-]*|7za?", "-p")),
    (("-cli",), LIKELY, _option("(?:redis|valkey|keydb)-cli", r"(?:-a|(?i:auth))\s+")),
    (("redis", "valkey"), LIKELY, _option(r"(?:redis|valkey)-server", r"""on\s+["']?>""")),
    (("vault login",), LIKELY, r"\bvault login\s+(?!-)([^\s=]+)(?!\S)"),
    (("sshpass",), LIKELY, rf"\bsshpass\s+(?:-v\s+)?-p\s*{_VALUE}"),
    (("-p",), LIKELY, _option(r"mongo\w*|login|influx|cqlsh|cypher-shell|rabbitmqadmin|useradd", r"-p\s+(?!\d+\b)")),
    (("-p",), LIKELY, _option(r"sqlcmd|bcp|mosquitto_\w+|(?:un)?zip|ipmitool", r"-P\s*")),
    (("ldap",), LIKELY, _option(r"ldap[a-z]+", r"-w\s*")),
    (("openssl",), LIKELY, _option("openssl", r"-k\s+")),
    (("passwd",), LIKELY, r"\b(?:htpasswd|mosquitto_passwd)(?=[^;&|\n]{0,40} -\w*b)[^;&|>\n]{0,300}\s([^\s;&|>]+)"),
    (("mc ",), LIKELY, rf"\bmc (?:alias set|config host add)\s+\S+\s+\S+\s+\S+\s+{_VALUE}"),
    (("rabbitmqctl",), LIKELY, rf"\b(?:add_user|change_password)\s+\S+\s+{_VALUE}"),
    (("echo", "printf"), LIKELY, rf"\b(?:echo|printf)\s+(?:-n\s+)?{_VALUE}\s*\|[^;&|\n]{{0,200}}(?:passwd|-stdin)"),
    (("bearer", "basic"), LIKELY, r"\b(?:[Bb]earer|Basic) +(?![a-z]+\b(?![\w.~+/=-]))([\w.~+/=-]{8,})"),
    (("authorization",), LIKELY, r"""(?i)\bauthorization["']?\s?[:=]\s?["']?[a-z-]+ +([^\s"']+)"""),
    (("identified", "password"), LIKELY, rf"(?i)\b(?:identified (?:with \w+ )?by|password)\s+(?:{_QUOTED})"),
    # By their looks.
    (
        ("private key",),
        CERTAIN,
        r"(?s)(-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|$))",
    ),
    (("$",), LIKELY, r"(\$(?:2[abxy]|apr1|argon2\w{0,2}|[156])\$\S{8,})"),
)
_SIGNS = {sign for signs, _, _ in _SHAPES for sign in signs}
_SHORTEST_TOKEN = 16
_LONG_WORD = r"(?<![\w+])(?<!sha256:)[A-Za-z\d+]{20,}={0,2}"


def words_of(name: str) -> list[str]:
    """`apiKey2` and `API_KEY_2` have the same."""
    return re.findall(r"[a-z]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())


@lru_cache(maxsize=4096)
def of_name(name: str) -> Confidence:
    """How surely a variable, an option or a setting of this name holds a secret."""
    words = [word for word in words_of(name[:200]) if not word.isdigit()]
    if not words:
        return NONE
    if ("webhook" in words and words[-1] in ("url", "uri") and len(words) > 2) or re.search(_CODE, "".join(words)):
        return POSSIBLE
    if "for" in words[1:]:  # As in PASSWORD_FOR_USER.
        words = words[: words.index("for", 1)]
    if words[-1] == "in" and len(words) > 1:  # As in TOKEN_EXPIRES_IN.
        words.pop()
    if re.fullmatch(_ABOUT, words[-1]) or re.search(_OPEN_KEY, "".join(words[-2:])):
        return NONE
    while len(words) > 1 and re.fullmatch(_QUALIFIER, words[-1]) and not re.fullmatch(_DOUBTFUL_ENDING, words[-1]):
        words.pop()
    if re.fullmatch(_SECRET_WORD, words[-1]) or (
        words[-1] == "key" and re.fullmatch(_SECRET_WORD, "".join(words[-2:]))
    ):
        return LIKELY
    anywhere = any(re.fullmatch(_SECRET_WORD, word) or re.fullmatch(_DOUBTFUL_WORD, word) for word in words)
    return POSSIBLE if anywhere or re.fullmatch(_DOUBTFUL_ENDING, words[-1]) else NONE


def by_name(name: str, value: str) -> Confidence:
    """How surely the whole value is a secret, given what it is called."""
    name, value = str(name), value.strip()
    is_login = ":" in value and re.search(r"(?i)(auth|login|users?|accounts?)$", name)
    if is_login and re.fullmatch(r"[\w.@-]+:(?!//|\d+$)\S{4,}", value):
        return LIKELY if _looks_made_up(value.partition(":")[2]) else POSSIBLE
    if not (named := of_name(name)) or re.fullmatch(_SWITCH, value) or re.fullmatch(_KEY_FILE, value):
        return NONE
    if re.match(r"\w+://", value):
        # As in nginx's PROXY_PASS. What an address holds is told by its shape.
        return POSSIBLE if "webhook" in name.lower() or "secret" in name.lower() else NONE
    if name in ("PWD", "OLDPWD") and value.startswith("/"):
        return NONE
    if value.isdecimal() and re.match(r"(?i)(max|min|num)[_.-]", name):
        return NONE
    if re.fullmatch(r"\d{1,5}|[/$@].*", value, re.DOTALL) or is_reference(value):
        return POSSIBLE
    is_id = words_of(name)[-1] == "id"
    return LIKELY if _looks_made_up(value) and not is_id else named


def is_reference(value: str) -> bool:
    """Whether it only stands for a value, as `${PASSWORD}` and `{password}` do."""
    return bool(re.fullmatch(_REFERENCE, value, re.DOTALL))


def _looks_made_up(value: str) -> bool:
    """One word that nobody would choose for a setting."""
    has_letter_and_digit = re.search(r"[A-Za-z]", value) and re.search(r"\d", value)
    return bool(len(value) > 5 and has_letter_and_digit and not re.search(r"\s", value) and not _is_plain_name(value))


def _is_plain_name(text: str) -> bool:
    words = r"[a-z]{1,15}[0-9]?([-_.]([a-z]{1,15}[0-9]?|[0-9]{1,2}))+"
    return bool(re.fullmatch(words, text.lower() if text.isupper() else text))


def _is_random(word: str) -> bool:
    return all(len(re.findall(kind, word)) >= 2 for kind in ("[a-z]+", "[A-Z]+", "[0-9]+"))


def _after_names(text: str) -> Iterator[Match]:
    for lead, rest in [(lead, rest) for sign, lead, rest in _NAMED if sign in text.lower()]:
        position = 0
        while name := re.compile(lead).search(text, position):
            value = re.compile(rest).match(text, name.end()) if of_name(name[1]) else None
            position = name.end()
            if value and not is_reference(held := value[value.lastindex or 0]) and (sure := by_name(name[1], held)):
                position = value.end()
                yield Match(*value.span(value.lastindex or 0), sure)
    for found in re.finditer(_SPACED, text) if " " in text else ():
        is_named = of_name(found[1]) is LIKELY and not is_reference(found[2])
        if is_named and (found[1] in ("requirepass", "masterauth") or _looks_made_up(found[2])):
            yield Match(*found.span(2), by_name(found[1], found[2]))


def _by_shape(text: str) -> Iterator[Match]:
    lowercase = text.lower()
    present = {sign for sign in _SIGNS if sign in lowercase}
    for signs, confidence, pattern in _SHAPES if present else ():
        if not present.isdisjoint(signs):
            for found in re.finditer(pattern, text):
                if not is_reference(found[found.lastindex or 0]):
                    yield Match(*found.span(found.lastindex or 0), confidence)
    if len(text) < _SHORTEST_TOKEN:
        return
    for found in re.finditer(rf"(?<![A-Za-z\d])(?:{_PREFIXED})", text):
        yield Match(*found.span(), CERTAIN)
    for found in re.finditer(r"\b(?:sk-|eyJ)[\w.-]{12,}", text):
        yield Match(*found.span(), POSSIBLE)
    for found in re.finditer(_LONG_WORD, text):
        if _is_random(found[0]):
            yield Match(*found.span(), POSSIBLE)
        elif len(found[0]) >= 24 and _looks_made_up(found[0]):
            yield Match(*found.span(), REMOTE)


@lru_cache(maxsize=4096)
def _matches(text: str) -> tuple[Match, ...]:
    # A shell reads on after a backslash at the end of a line. Spaces of the same length keep every position.
    text = re.sub(r"\\\r?\n|(?<=\s)\\ ", lambda found: " " * len(found[0]), text) if "\\" in text else text
    return tuple(match for match in (*_after_names(text), *_by_shape(text)) if match.confidence)


def find(text: str, at_least: Confidence = REMOTE) -> list[Span]:
    """Where a text holds secrets, from left to right."""
    return joined((start, end) for start, end, confidence in _matches(str(text)) if confidence >= at_least)


def judge(value: str, name: str = "") -> Confidence:
    """How surely a value is, or holds, a secret."""
    named, matches = by_name(name, value) if name else NONE, _matches(str(value))
    return max(named, *(match.confidence for match in matches)) if matches else named


def in_command(words: Sequence[str]) -> list[list[Match]]:
    """For each word. Those before it can give it away, as --password does."""
    found = [list(_matches(str(word))) for word in words]
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    for start, end, confidence in _matches(" ".join(words)) if len(words) > 1 else ():
        index = bisect_right(starts, start) - 1
        word, start, end = words[index], start - starts[index], end - starts[index]
        if start < len(word) and not any(match.start <= start < match.end for match in found[index]):
            # An option's value is the whole word, spaces and all.
            is_whole = not word[:start].strip()
            found[index].append(
                Match(0, len(word), confidence) if is_whole else Match(start, min(end, len(word)), confidence)
            )
        elif start < len(word):
            found[index].append(Match(start, min(end, len(word)), confidence))
    return found


def judge_command(words: Sequence[str]) -> list[Confidence]:
    return [max((match.confidence for match in matches), default=NONE) for matches in in_command(words)]


def joined(spans: Iterable[Span]) -> list[Span]:
    """From left to right, with those that touch as one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            start, earlier_end = result.pop()
            end = max(end, earlier_end)
        result.append((start, end))
    return result


def masked(text: str, at_least: Confidence = POSSIBLE) -> str:
    """Fit for a message."""
    for start, end in reversed(find(text, at_least)):
        text = f"{text[:start]}{HIDDEN}{text[end:]}"
    return text


@lru_cache(maxsize=4096)
def may_be_misplaced(text: str, setting: str) -> bool:
    """Whether a setting that takes no secret may have been given one, so that no message repeats it.

    Where a secret's name belongs, whatever is not plainly a name may be its value. Elsewhere it takes more.
    """
    if re.search(r"(?i)(secret_name|secretref)[^/]*$|secrets/name$", setting):
        return bool(text) and not (re.fullmatch(r"[A-Za-z]{1,30}([-_. ][A-Za-z]{1,30})*", text) or _is_plain_name(text))
    if re.search(r"[!@#$^&*=+?;]", text) and re.search(r"\d", text) and not re.search(r"\s", text):
        is_mixed = text not in (text.lower(), text.upper()) and not re.search("[/{]", text)
        if is_mixed or setting.lower().endswith("name"):
            return True
    return judge(text) >= POSSIBLE
