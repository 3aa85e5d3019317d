import re

import pytest

from tests.support.combinations import COMBINATIONS
from tests.support.samples import SAMPLES
from wizard.insight.picture import as_mermaid, as_text
from wizard.project.review import Review


def test_the_locked_down_picture_shows_each_hop():
    picture = as_text(Review(SAMPLES["locked-down"]).deployment, 120)

    assert "VNet ─▶ private DNS zone ─▶ internal load balancer" in picture
    assert "▶ api, port 8080, on Consumption" in picture
    assert "pulls as id-ledger ─▶ DNS privatelink.azurecr.io ─▶ private endpoint ─▶ registry" in picture
    assert "calls out ─▶ firewall afw-ledger ─▶ allowed hosts" in picture


@pytest.mark.parametrize("width", [40, 76])
def test_every_picture_fits_its_width_and_has_straight_sides(width):
    for data in COMBINATIONS.values():
        for box in as_text(Review(data).deployment, width).split("\n\n"):
            lines = box.splitlines()
            assert max(map(len, lines)) <= width
            assert len({len(line) for line in lines if line[0] in "╭│╰"}) == 1


def test_mermaid_declares_each_node_before_it_is_used():
    for data in COMBINATIONS.values():
        declared = set()
        for name, declaration in re.findall(r'\b(n\d+)(\[")?', as_mermaid(Review(data).deployment)):
            assert bool(declaration) == (name not in declared)
            declared.add(name)
        assert declared
