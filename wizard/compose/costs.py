"""What a database costs as a managed service, and as a container."""

from functools import cache
from typing import Any

from wizard.azure import regions
from wizard.insight.cost import Estimate, estimate
from wizard.kinds.pricing import span
from wizard.project.review import Review

_APP = {"name": "app", "image": "app:1", "min_replicas": 1, "max_replicas": 1}


def _estimate(**answers: Any) -> Estimate:
    review = Review({"name": "app", "location": regions.DEFAULT, "apps": [_APP], **answers})
    assert review.deployment
    return estimate(review.deployment)


def _difference(before: Estimate, after: Estimate) -> str:
    return f"{span(after.monthly_min - before.monthly_min, after.monthly_max - before.monthly_max)} a month"


@cache
def managed(kind: str) -> str:
    """With its private endpoint, and without the VNet, which all share."""
    vnet = {"network": {"kind": "new"}}
    with_it = _estimate(**vnet, services=[{"name": "db", "kind": kind}], apps=[_APP | {"uses": ["db"]}])
    return _difference(_estimate(**vnet), with_it)


@cache
def container() -> str:
    return _difference(_estimate(), _estimate(apps=[_APP, _APP | {"name": "db"}]))


@cache
def vnet() -> str:
    return _difference(_estimate(), _estimate(network={"kind": "new"}))
