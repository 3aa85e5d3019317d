"""A small client for Azure Resource Manager. The management SDKs would register providers, which is a write."""

from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from azure.core.rest import HttpResponse

from wizard.subscription.errors import AzureError
from wizard.subscription.replies import Reply, at, understood
from wizard.subscription.sign_in import Account, chosen_subscription, default_subscription
from wizard.subscription.transport import Http, body_of
from wizard.wording import printable

MOST_PAGES = 200


class _Page(Reply):
    value: list[Any]
    next_link: str | None = None


class _Progress(Reply):
    status: str = "Succeeded"
    code: str = at("error.code", "Failed")
    message: str = at("error.message", "Azure gives no reason.")


class Operation(NamedTuple):
    body: Any
    progress: str | None
    """Where to ask, if it has only been accepted."""


class Client:
    """Safe to share between threads. Every method raises AzureError."""

    def __init__(self, subscription: str | None = None, http: Http | None = None) -> None:
        """Signs in. Without a `subscription`, it is the one that Terraform would choose."""
        self.http = http or Http()
        self._named = chosen_subscription(subscription)
        self.account = Account(self.http, self._named)
        self.caller = self.account.caller()

    @cached_property
    def subscription(self) -> str:
        return self._named or default_subscription()

    def get(self, path: str, version: str, query: dict[str, str] | None = None) -> Any:
        more = {name: quote(value) for name, value in (query or {}).items()}
        return self._send("GET", self._url(path), params={"api-version": version, **more})

    def list(self, path: str, version: str, where: str = "") -> list[Any]:
        page = understood(_Page, self.get(path, version, {"$filter": where} if where else None))
        items = page.value
        for _ in range(MOST_PAGES):
            if not page.next_link:
                return items
            page = understood(_Page, self._send("GET", self._own(page.next_link)))
            items += page.value
        raise AzureError(f"The list has more than {MOST_PAGES} pages.", 200)

    def ask(self, path: str, version: str, body: Any = None) -> Any:
        """A POST that changes nothing."""
        return self._send("POST", self._url(path), params={"api-version": version}, json=body, repeatable=True)

    def find(self, path: str, version: str) -> Any:
        """None if it is not there."""
        try:
            return self.get(path, version)
        except AzureError as failure:
            if failure.status == 404:
                return None
            raise

    def change(self, method: str, path: str, version: str, body: Any = None) -> Operation:
        response = self._response(method, self._url(path), params={"api-version": version}, json=body)
        progress = response.headers.get("Azure-AsyncOperation") or response.headers.get("Location")
        return Operation(body_of(response), progress if response.status_code in (201, 202) else None)

    def has_ended(self, operation: Operation) -> bool:
        """Raises if it has failed."""
        if not operation.progress:
            return True
        response = self._response("GET", self._own(operation.progress))
        state = understood(_Progress, body_of(response))
        if state.status in ("Failed", "Canceled"):
            raise AzureError(printable(f"{state.code}: {state.message}"), response.status_code, state.code)
        return response.status_code != 202 and state.status == "Succeeded"

    def _url(self, path: str) -> str:
        return self.account.cloud.management + quote(path)

    def _own(self, link: str) -> str:
        if _origin(link) != _origin(self.account.cloud.management):
            host = printable(link.partition("//")[2].partition("/")[0][:100])
            raise AzureError(f"The reply goes on at another host, {host}, which was not given your token.", 200)
        return link

    def _send(self, method: str, url: str, **parts: Any) -> Any:
        return body_of(self._response(method, url, **parts))

    def _response(self, method: str, url: str, **parts: Any) -> HttpResponse:
        token = self.account.token()
        response = self.http.send(method, url, headers={"Authorization": f"Bearer {token}"}, **parts)
        if response.status_code == 401:
            token = self.account.token(refused=token)
            response = self.http.send(method, url, headers={"Authorization": f"Bearer {token}"}, **parts)
        return response


def _origin(url: str) -> tuple[str, str] | None:
    try:
        parts = urlsplit(url.lower())
    except ValueError:
        return None
    return parts.scheme, parts.netloc.removesuffix(":443")
