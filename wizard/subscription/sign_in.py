"""Signs in as Terraform will: by its ARM_* variables, and otherwise through the Azure CLI.

Source of the variables and their order: internal/provider of hashicorp/terraform-provider-azurerm 5.2.0.
"""

import base64
import json
import os
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from azure import identity
from azure.core import exceptions
from azure.core.credentials import AccessTokenInfo, SupportsTokenInfo

from wizard.azure.ids import GUID
from wizard.subscription.errors import AzureError, SignInError
from wizard.subscription.replies import Reply, at, understood
from wizard.subscription.transport import Http, body_of, unreachable
from wizard.wording import listing, printable, shown

_HOW = "Run `az login`, or set ARM_CLIENT_ID, ARM_TENANT_ID and ARM_CLIENT_SECRET."
_CLI_SECONDS = 60
_RENEW_SECONDS = 300


class Cloud(NamedTuple):
    management: str
    authority: str
    audience: str


_CLOUDS = {
    "public": Cloud(
        "https://management.azure.com", "https://login.microsoftonline.com", "https://management.azure.com"
    ),
    "usgovernment": Cloud(
        "https://management.usgovcloudapi.net",
        "https://login.microsoftonline.us",
        "https://management.core.usgovcloudapi.net",
    ),
    "china": Cloud(
        "https://management.chinacloudapi.cn", "https://login.chinacloudapi.cn", "https://management.chinacloudapi.cn"
    ),
}


class _Metadata(Reply):
    resource_manager: str
    authority: str = at("authentication.loginEndpoint")
    audiences: list[str] = at("authentication.audiences")


class _Assertion(Reply):
    value: str


class Caller(NamedTuple):
    name: str
    object_id: str
    tenant: str
    method: str
    """Completes "signed in with …"."""


class Account:
    """A token that is kept in memory and renewed, for any number of threads."""

    def __init__(self, http: Http, subscription: str | None) -> None:
        self.cloud = _cloud(http)
        self.method, self._credential = _credential(http, self.cloud, subscription)
        self._token: AccessTokenInfo | None = None
        self._lock = threading.Lock()

    def token(self, refused: str | None = None) -> str:
        """Never the one that Azure has just `refused`, if another can be had."""
        with self._lock:
            if not self._token or self._token.token == refused or self._token.expires_on < time.time() + _RENEW_SECONDS:
                self._token = self._new_token()
            return self._token.token

    def _new_token(self) -> AccessTokenInfo:
        try:
            # A credential would hand out its old token again, so each token has a new one.
            return self._credential().get_token_info(f"{self.cloud.audience}/.default")
        except identity.CredentialUnavailableError as failure:
            raise SignInError(f"You are not signed in: {_gist(failure)} {_HOW}") from None
        except (exceptions.AzureError, ValueError, TypeError) as failure:
            if lost := _lost_connection(failure):
                raise SignInError(unreachable(urlsplit(self.cloud.authority).netloc, lost)) from None
            raise SignInError(f"Signing in with {self.method} failed: {_gist(failure)} {_HOW}") from None

    def caller(self) -> Caller:
        claims = _claims(self.token())
        name = claims.get("upn") or claims.get("unique_name") or f"the application {claims.get('appid', '')}".strip()
        return Caller(printable(str(name)), str(claims.get("oid", "")), str(claims.get("tid", "")), self.method)


def _claims(token: str) -> dict[str, Any]:
    """Only to say who is signed in. A token need not be readable."""
    try:
        return dict(json.loads(base64.urlsafe_b64decode(f"{token.split('.')[1]}==")))
    except (IndexError, ValueError, TypeError):
        return {}


def _lost_connection(failure: BaseException | None) -> BaseException | None:
    while failure and not isinstance(failure, exceptions.ServiceRequestError | exceptions.ServiceResponseError):
        failure = failure.__cause__ or failure.__context__
    return failure


def _gist(failure: Exception) -> str:
    first = str(failure).strip().removeprefix("Authentication failed: ").removeprefix("ERROR: ").partition("\n")[0]
    return printable(first.partition(" Trace ID:")[0].strip()[:400].rstrip(".") + ".")


def _setting(name: str) -> str:
    """A variable's value, or the contents of the file that its _FILE_PATH twin names."""
    if value := os.environ.get(name, "").strip():
        return value
    return _file(f"{name}_FILE_PATH").decode("utf-8-sig", "replace").strip()


def _file(variable: str) -> bytes:
    path = os.environ.get(variable)
    try:
        return Path(path).read_bytes() if path else b""
    except OSError as failure:
        raise SignInError(f"{variable} names {shown(path)}, which cannot be read: {failure.strerror}.") from None


def _is_on(name: str, default: bool = False) -> bool:
    value = os.environ.get(name, "").strip().lower()
    return value in ("1", "t", "true") if value else default


def _cloud(http: Http) -> Cloud:
    if host := _setting("ARM_METADATA_HOSTNAME"):
        try:
            reply = http.send("GET", f"https://{host}/metadata/endpoints", params={"api-version": "2022-09-01"})
            found = understood(_Metadata, body_of(reply))
        except AzureError as failure:
            raise SignInError(f"ARM_METADATA_HOSTNAME names no cloud that answers. {failure}") from None
        audience = next(iter(found.audiences), found.resource_manager)
        return Cloud(*(url.rstrip("/") for url in (found.resource_manager, found.authority, audience)))
    name = _setting("ARM_ENVIRONMENT").lower() or "public"
    if name not in _CLOUDS:
        raise SignInError(f"ARM_ENVIRONMENT is {shown(name)}. Set it to {listing(_CLOUDS, 'or')}.")
    # azapi reads these instead of the metadata.
    own = ("ARM_RESOURCE_MANAGER_ENDPOINT", "ARM_ACTIVE_DIRECTORY_AUTHORITY_HOST", "ARM_RESOURCE_MANAGER_AUDIENCE")
    return Cloud(*(_setting(variable).rstrip("/") or usual for variable, usual in zip(own, _CLOUDS[name], strict=True)))


def _credential(http: Http, cloud: Cloud, subscription: str | None) -> tuple[str, Callable[[], SupportsTokenInfo]]:
    """Each is named, since DefaultAzureCredential would probe a metadata address and may pick another identity."""
    tenant, client = _setting("ARM_TENANT_ID"), _setting("ARM_CLIENT_ID")
    options: dict[str, Any] = {"authority": cloud.authority, "transport": http.transport, "retry_total": 1}
    by_msal = options | {"disable_instance_discovery": True}
    if tenant and client:
        if certificate := _certificate():
            password = _setting("ARM_CLIENT_CERTIFICATE_PASSWORD") or None
            given: dict[str, Any] = by_msal | {"certificate_data": certificate, "password": password}
            return "a client certificate", partial(identity.CertificateCredential, tenant, client, **given)
        if secret := _setting("ARM_CLIENT_SECRET"):
            return "a client secret", partial(identity.ClientSecretCredential, tenant, client, secret, **by_msal)
        if _is_on("ARM_USE_OIDC"):
            assertion = partial(_oidc_token, http)
            return "OIDC", partial(identity.ClientAssertionCredential, tenant, client, assertion, **options)
    if _is_on("ARM_USE_MSI"):
        raise SignInError("ARM_USE_MSI is not supported here. Unset it, and run `az login --identity`.")
    if not _is_on("ARM_USE_CLI", default=True):
        raise SignInError("ARM_USE_CLI is off. Set ARM_CLIENT_ID, ARM_TENANT_ID and ARM_CLIENT_SECRET, or turn it on.")
    # az refuses to be told both.
    where: dict[str, Any] = {"subscription": subscription} if subscription else {"tenant_id": tenant}
    return "the Azure CLI", partial(identity.AzureCliCredential, process_timeout=_CLI_SECONDS, **where)


def _certificate() -> bytes:
    try:
        return base64.b64decode(_setting("ARM_CLIENT_CERTIFICATE")) or _file("ARM_CLIENT_CERTIFICATE_PATH")
    except ValueError:
        raise SignInError("ARM_CLIENT_CERTIFICATE is not base64. Encode the .pfx file, or name its path.") from None


def _oidc_token(http: Http) -> str:
    if token := _setting("ARM_OIDC_TOKEN"):
        return token
    url = _setting("ARM_OIDC_REQUEST_URL") or _setting("ACTIONS_ID_TOKEN_REQUEST_URL")
    bearer = _setting("ARM_OIDC_REQUEST_TOKEN") or _setting("ACTIONS_ID_TOKEN_REQUEST_TOKEN")
    if not (url and bearer):
        raise SignInError("ARM_USE_OIDC is on, but there is no token. Set ARM_OIDC_TOKEN, or allow `id-token: write`.")
    audience, headers = {"audience": "api://AzureADTokenExchange"}, {"Authorization": f"Bearer {bearer}"}
    return understood(_Assertion, body_of(http.send("GET", url, params=audience, headers=headers))).value


def chosen_subscription(named: str | None) -> str | None:
    """The one that the design or the variables name."""
    subscription = (named or _setting("ARM_SUBSCRIPTION_ID")).lower()
    if subscription and not re.fullmatch(GUID, subscription):
        raise SignInError(f"{shown(subscription)} is no subscription ID. See `az account list --output table`.")
    return subscription or None


def default_subscription() -> str:
    """The Azure CLI's, which it reads from its own files."""
    if _is_on("ARM_USE_CLI", default=True) and (program := shutil.which("az")):
        command = [program, "account", "show", "--query", "id", "--output", "tsv"]
        try:
            result = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=_CLI_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired):
            raise SignInError("The Azure CLI does not answer. Try `az account show`.") from None
        if not result.returncode and (found := chosen_subscription(result.stdout.strip())):
            return found
    raise SignInError("No subscription is chosen. Run `az login`, or set ARM_SUBSCRIPTION_ID.")
