"""The project's Azure registry: signing in to it, its tags, and its own builder."""

from typing import IO, Any, NamedTuple

from wizard.subscription.client import Client
from wizard.subscription.errors import AzureError
from wizard.subscription.images import ACCEPTED, PLATFORM
from wizard.subscription.replies import Reply, at, understood
from wizard.subscription.transport import body_of

USER = "00000000-0000-0000-0000-000000000000"
"""Whom a token is the password of."""
_TASKS_VERSION = "2019-06-01-preview"


class Manifest(NamedTuple):
    media_type: str
    content: bytes


class _Exchanged(Reply):
    token: str = at("refresh_token")


class _Granted(Reply):
    token: str = at("access_token")


class _Upload(Reply):
    upload_url: str
    relative_path: str


class Run(Reply):
    id: str = at("properties.runId")
    status: str = at("properties.status")


class _Log(Reply):
    log_link: str


class Registry:
    def __init__(self, client: Client, server: str) -> None:
        self._client, self.server = client, server

    def password(self) -> str:
        """Good for three hours, for all that the caller may do there."""
        form = {"grant_type": "access_token", "access_token": self._client.account.token()}
        return understood(_Exchanged, self._post("exchange", form)).token

    def _post(self, path: str, form: dict[str, str]) -> Any:
        url = f"https://{self.server}/oauth2/{path}"
        return body_of(self._client.http.send("POST", url, data=form | {"service": self.server}, repeatable=True))

    def repository(self, name: str) -> "Repository":
        scope = f"repository:{name}:pull,push"
        form = {"grant_type": "refresh_token", "refresh_token": self.password(), "scope": scope}
        token = understood(_Granted, self._post("token", form)).token
        return Repository(self._client, f"{self.server}/v2/{name}", token)


class Repository:
    def __init__(self, client: Client, address: str, token: str) -> None:
        self._http, self._url = client.http, f"https://{address}/manifests"
        self._headers = {"Authorization": f"Bearer {token}", "Accept": ACCEPTED}

    def manifest(self, tag: str) -> Manifest | None:
        response = self._http.send("GET", f"{self._url}/{tag}", headers=self._headers)
        if response.status_code == 404:
            return None
        body_of(response)
        return Manifest(response.headers.get("Content-Type", ""), response.content)

    def tag(self, manifest: Manifest, tag: str) -> None:
        """No layer moves."""
        headers = self._headers | {"Content-Type": manifest.media_type}
        body_of(self._http.send("PUT", f"{self._url}/{tag}", headers=headers, content=manifest.content))


class Tasks:
    """Azure Container Registry Tasks. Source: the recordings of Azure/azure-dev."""

    def __init__(self, client: Client, registry_id: str) -> None:
        self._client, self._id = client, registry_id

    def upload(self, archive: IO[bytes]) -> str:
        """Gives the source's location."""
        place = understood(_Upload, self._client.ask(f"{self._id}/listBuildSourceUploadUrl", _TASKS_VERSION))
        body_of(
            self._client.http.send("PUT", place.upload_url, headers={"x-ms-blob-type": "BlockBlob"}, content=archive)
        )
        return place.relative_path

    def start(self, source: str, image: str, dockerfile: str, target: str | None, args: dict[str, str]) -> Run:
        body = {
            "type": "DockerBuildRequest",
            "sourceLocation": source,
            "dockerFilePath": dockerfile,
            "imageNames": [image],
            "isPushEnabled": True,
            "platform": dict(zip(("os", "architecture"), PLATFORM.split("/"), strict=True)),
            "target": target,
            "arguments": [{"name": name, "value": value, "isSecret": False} for name, value in args.items()],
        }
        return understood(Run, self._client.change("POST", f"{self._id}/scheduleRun", _TASKS_VERSION, body).body)

    def run(self, run_id: str) -> Run:
        return understood(Run, self._client.get(f"{self._id}/runs/{run_id}", _TASKS_VERSION))

    def log(self, run_id: str) -> list[str]:
        try:
            link = understood(_Log, self._client.ask(f"{self._id}/runs/{run_id}/listLogSasUrl", _TASKS_VERSION))
            return self._client.http.send("GET", link.log_link).content.decode("utf-8", "replace").splitlines()
        except AzureError as failure:
            return [f"Its log cannot be read. {failure}"]
