"""Apps and jobs as they run: their revisions, traffic, executions and logs."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from wizard import deployment as d
from wizard.kinds import KINDS
from wizard.release import canary
from wizard.subscription.client import Client, Operation
from wizard.subscription.errors import AzureError
from wizard.subscription.replies import Listed, Reply, at, understood
from wizard.subscription.transport import body_of

_VERSION = str(KINDS[d.App].arm).partition("@")[2]
_LOG_LINES = 40
# The token for logs goes only to the hosts that serve them.
_LOG_HOSTS = (".azurecontainerapps.dev", ".azurecontainerapps.us", ".azurecontainerapps.cn")


class _Container(Reply):
    name: str
    image: str


class _Templated(Reply):
    """What a release reads of an app, a job or a revision."""

    name: str
    containers: list[_Container] = at("properties.template.containers")


class Execution(Reply):
    name: str
    status: str = at("properties.status", "Unknown")


class _Token(Reply):
    token: str = at("properties.token")


class _Stream(Reply):
    log_stream_endpoint: str | None = None


class _Replica(Reply):
    containers: list[_Stream] = at("properties.containers", [])


def _checked(body: Any) -> Any:
    if body is not None:
        understood(_Templated, body)
    return body


class Workload:
    def __init__(self, client: Client, group_id: str, name: str, *, is_job: bool) -> None:
        self._client = client
        self.id = f"{group_id}/providers/{KINDS[d.Job if is_job else d.App].arm_type}/{name}"

    def find(self) -> Any:
        return _checked(self._client.find(self.id, _VERSION))

    def read(self) -> Any:
        return _checked(self._client.get(self.id, _VERSION))

    def revision(self, name: str) -> Any:
        """None if it is not there."""
        return _checked(self._client.find(f"{self.id}/revisions/{name}", _VERSION))

    def revisions(self) -> list[Any]:
        return [_checked(item) for item in self._client.list(f"{self.id}/revisions", _VERSION)]

    def requests(self, where: str, minutes: int) -> int:
        """How many of the last minutes' requests match a filter."""
        now = datetime.now(UTC)
        span = "/".join(f"{moment:%Y-%m-%dT%H:%M:%SZ}" for moment in (now - timedelta(minutes=minutes), now))
        query = {"metricnames": canary.METRIC, "aggregation": "Total", "timespan": span, "$filter": where}
        reply = self._client.get(f"{self.id}/providers/Microsoft.Insights/metrics", canary.METRICS_VERSION, query)
        try:
            return canary.total(reply)
        except (KeyError, TypeError, AttributeError) as error:
            raise AzureError("The metrics are not in the expected form.", 200) from error

    def set_template(self, template: dict[str, Any]) -> Operation:
        return self._client.change("PATCH", self.id, _VERSION, {"properties": {"template": template}})

    def set_traffic(self, weights: dict[str, int]) -> Operation:
        traffic = [{"revisionName": name, "weight": weight} for name, weight in weights.items()]
        body = {"properties": {"configuration": {"activeRevisionsMode": "Multiple", "ingress": {"traffic": traffic}}}}
        return self._client.change("PATCH", self.id, _VERSION, body)

    def set_active(self, revision: str, active: bool) -> Operation:
        return self._client.change("POST", f"{self.id}/revisions/{revision}/{'' if active else 'de'}activate", _VERSION)

    def executions(self) -> list[Execution]:
        return [understood(Execution, item) for item in self._client.list(f"{self.id}/executions", _VERSION)]

    def execution(self, name: str) -> Execution:
        return understood(Execution, self._client.find(f"{self.id}/executions/{name}", _VERSION) or {"name": name})

    def start(self) -> str:
        """The name of the execution."""
        return understood(Listed, self._client.change("POST", f"{self.id}/start", _VERSION).body).name

    def revision_logs(self, revision: str) -> list[str]:
        """What the platform says of it, and then what its containers printed."""
        token = self._log_token(_VERSION)
        events = self._stream(self.read()["properties"].get("eventStreamEndpoint"), token)
        lines = [f"{item.get('Reason')}: {item.get('Msg')}" for item in events if item.get("RevisionName") == revision]
        # A container that has gone has no log to stream.
        with suppress(AzureError):
            for replica in self._client.list(f"{self.id}/revisions/{revision}/replicas", _VERSION)[:1]:
                for container in understood(_Replica, replica).containers:
                    lines += (str(line.get("Log")) for line in self._stream(container.log_stream_endpoint, token))
        return lines

    def execution_logs(self, execution: str) -> list[str]:
        """A job's replicas and its token are only in a preview version of the API. This is unconfirmed."""
        version, group = "2023-11-02-preview", self.id.partition("/providers/")[0]
        token = self._log_token(version)
        replicas = self._client.list(f"{self.id}/executions/{execution}/replicas", version)
        job = self.read()
        host = urlsplit(str(job["properties"].get("eventStreamEndpoint"))).netloc
        base = f"https://{host}{group}/jobs/{job['name']}/executions/{execution}/replicas"
        main = understood(_Templated, job).containers[0].name
        urls = [f"{base}/{understood(Execution, item).name}/containers/{main}/logstream" for item in replicas[-1:]]
        return [str(line.get("Log")) for url in urls for line in self._stream(url, token)]

    def _log_token(self, version: str) -> str:
        return understood(_Token, self._client.ask(f"{self.id}/getAuthToken", version)).token

    def _stream(self, url: str | None, token: str) -> Iterator[dict[str, Any]]:
        if not url or not (urlsplit(url).hostname or "").endswith(_LOG_HOSTS):
            return
        query = {"follow": "false", "output": "json", "tailLines": str(_LOG_LINES)}
        response = self._client.http.send("GET", url, params=query, headers={"Authorization": f"Bearer {token}"})
        if response.status_code >= 400:
            body_of(response)
        for line in response.content.splitlines():
            with suppress(ValueError, TypeError):
                yield dict(json.loads(line))
