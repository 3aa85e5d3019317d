"""What in a proxy's settings works on one machine, and not behind Azure's ingress."""

import re

from wizard.compose.calls import Call
from wizard.compose.reach import Network
from wizard.compose.service import Service
from wizard.compose.text import Text

_ENDS_TLS = "Ingress does the TLS, and passes plain HTTP on."
_TO_HTTPS = r"\breturn\s+30[1278]\s+https://|\brewrite\s.*\shttps://|redirect scheme https"
_TROUBLES = (
    (
        _TO_HTTPS,
        "sends plain HTTP to HTTPS, which behind ingress never ends.",
        f"{_ENDS_TLS} Serve the site on the plain port.",
    ),
    (
        r"\b127\.0\.0\.11\b",
        "asks Docker's name server, which is not there.",
        "Remove it, and name the upstream directly.",
    ),
    (
        r"(_pass|server|reverse_proxy|php_fastcgi)\s+(http://)?unix[:/]",
        "reaches its upstream through a socket file, which apps cannot share.",
        "Let the upstream listen on a port, and name that here.",
    ),
)
_CADDY_SITE = re.compile(r"(?!http://|:\d|\(|\{\s*$)[^\s}]+(?<!:80)(,.*|\s*\{)?\s*")


def check_routes(service: Service, calls: list[Call], network: Network) -> None:
    if service.software.role != "proxy":
        return

    def first(pattern: str) -> Text | None:
        return next((line for line in service.routes if re.search(pattern, line)), None)

    for pattern, problem, fix in _TROUBLES:
        if (line := first(pattern)) and not (pattern == _TO_HTTPS and first("(?i)x_forwarded_proto")):
            service.obstacle(line.at, f"In {service.name}, this {problem}", fix)
    is_caddy = "caddy" in service.image
    sites = [
        line for line in service.routes if is_caddy and _CADDY_SITE.fullmatch(line) and "Caddyfile" in line.at.file
    ]
    if sites and not first(r"auto_https\s+off") and "{$" not in sites[0]:
        problem = "Caddy would get a certificate for this site, and send plain HTTP to HTTPS."
        service.obstacle(sites[0].at, problem, f"{_ENDS_TLS} Write :80 as the site's address.")
    for call in calls:
        reach = network.reach.get(call.target)
        if call.where is not None or not reach or reach.tcp or call.port not in (None, 80):
            continue
        # Source: microsoft/azure-container-apps#833. TCP ingress, which does not look, cannot have port 80.
        passes_host = (
            not first(r"header_up\s+Host")
            if is_caddy
            else first(r"(?i)set_header\s+Host\s+\$\{?(http_)?host|ProxyPreserveHost\s+On")
        )
        if passes_host or (first(r"\bproxy_pass\b") and not first(r"proxy_http_version\s+1\.1")):
            problem = f"On port 80, ingress reaches {call.target.name} only by HTTP/1.1 and under that name."
            fix = (
                "header_up Host {upstream_hostport}"
                if is_caddy
                else "proxy_http_version 1.1 and proxy_set_header Host $proxy_host"
            )
            service.obstacle(call.text.at, problem, f"Set {fix}, or move {call.target.name} to another port.")
