"""What must be said of a kind of resource. No field has a default, so "free" and "holds no data" are said too."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from wizard import deployment as d
from wizard.kinds.access import Access
from wizard.kinds.pricing import Price
from wizard.kinds.replacement import NOTHING_ELSE, Replacement

GUID = "00000000-0000-0000-0000-000000000000"

IN_GROUP: Final = "group"
ON_ITS_OWN: Final = None
ONLY_READ: Final = None
HOLDS_NO_DATA: Final = None
FREE: Final = None
NOT_A_SERVICE: Final = None
DRAWN: Final = None


class Lacking(NamedTuple):
    """azurerm cannot do the job, so an azurerm folder writes this kind with azapi."""

    reason: str
    """Completes "azurerm cannot …"."""
    read_as: str | None = None
    """An azurerm type that is read as this kind all the same."""


class Local(NamedTuple):
    """It exists only in Terraform's state, and is the same in every dialect."""

    type: str
    source: str
    version: str

    @property
    def provider(self) -> str:
        return self.type.partition("_")[0]


class Undeletable(str):
    """An ARM type that can be written and not deleted, so that azapi writes it with an action."""


class Beside(NamedTuple):
    """It goes into the file of the resource that this setting leads to."""

    setting: str


class Listing(NamedTuple):
    """The action that hands out a resource's keys, which are none of its properties."""

    label: str
    action: str
    export: str
    of_part: bool = False
    """It is an action of the resource's part: see `AZAPI_PARTS`."""


class Reported(NamedTuple):
    """Something that Azure says about a resource once it exists."""

    azurerm: str | None
    azapi: str | None
    """A path under `properties`, or in the reply to `listed_by`."""
    mock: Any = None
    """What stands in for it in the folder's test. None where that depends on the deployment."""
    for_checks: bool = False
    """Read only from resources that exist already."""
    listed_by: Listing | None = None
    secret: bool = False
    opens: bool = True
    """False for a secret that lets nobody in, and so may stand in a plain variable."""
    mocked_with: Mapping[str, Any] = {}
    """The other attributes of its azurerm block, all of which OpenTofu wants in a mock."""
    on_request: bool = False
    """It changes by itself and would show in plans, so azapi exports it only if it is in `Resource.requested`."""


@dataclass(frozen=True, kw_only=True)
class Kind:
    model: type[d.Resource]
    azurerm: str | Lacking | Local
    """Its type, without `azurerm_`."""
    arm: str | Local
    """Azure's type and API version."""
    label: str
    """The start of its label with azapi, where every resource has one type."""
    parent: str | None
    """The setting that leads to what it lies under: IN_GROUP, another, or ON_ITS_OWN."""
    file: str | Beside | None
    """Also the name of its template. `{}` stands for the label of one that has a file to itself. Or ONLY_READ."""
    reports: Mapping[str, Reported]
    replaced_by: Replacement
    """Beside its name, its group and its region."""
    loses: str | None
    """What is gone once it is destroyed, or HOLDS_NO_DATA."""
    price: Price | None
    """Or FREE."""
    access: Access | None
    """How a workload reaches it, or NOT_A_SERVICE."""
    left_out_of_picture: str | None
    """Why, or DRAWN."""

    @property
    def arm_type(self) -> str:
        return "" if isinstance(self.arm, Local) else self.arm.partition("@")[0]

    @property
    def azurerm_type(self) -> str | None:
        """The whole type that it is read from in an azurerm configuration."""
        if isinstance(self.azurerm, Local):
            return self.azurerm.type
        name = self.azurerm.read_as if isinstance(self.azurerm, Lacking) else self.azurerm
        return name and f"azurerm_{name}"

    def provider_in(self, folder: d.Provider | None) -> str:
        """The provider that writes it in a folder of this provider."""
        if isinstance(self.azurerm, Local):
            return self.azurerm.provider
        return "azapi" if folder == "azapi" or isinstance(self.azurerm, Lacking) else "azurerm"


def only_read(
    model: type[d.Resource],
    *,
    azurerm: str | Lacking,
    arm: str,
    parent: str | None,
    loses: str | None,
    reports: Mapping[str, Reported] = {},
) -> Kind:
    """A kind that `check` judges in other people's Terraform, and that the wizard never creates."""
    return Kind(
        model=model,
        azurerm=azurerm,
        arm=arm,
        label=model.NOUN.lower().replace(" ", "_"),
        parent=parent,
        file=ONLY_READ,
        reports=reports,
        replaced_by=NOTHING_ELSE,
        loses=loses,
        price=FREE,
        access=NOT_A_SERVICE,
        left_out_of_picture="it is only read",
    )
