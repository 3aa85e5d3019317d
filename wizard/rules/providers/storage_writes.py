"""Whether azurerm can create the shares, queues and containers of a storage account."""

from wizard import deployment as d
from wizard.azure import sources
from wizard.deployment.findings import warning
from wizard.deployment.values import known
from wizard.rules.engine import Findings, Topic
from wizard.rules.uses import admits_nobody, all_endpoints

rule = Topic("The azurerm provider").rule
_PARTS = ("storage_share", "storage_queue", "storage_container")
_BY_NAME = "storage_account_name"


@rule("storage-not-writable", d.Written, sources.azurerm_issue(2977))
def storage_not_writable(block: d.Written, deployment: d.Deployment) -> Findings:
    """A share, queue or container of a closed account, or a share of one without keys, names the account by its ID.

    Given its name, azurerm calls the account as any client does, and is refused with 403.
    """
    if block.type not in _PARTS or not block.has(_BY_NAME):
        return
    parts = [*deployment.all(d.Share), *deployment.all(d.StorageQueue), *deployment.all(d.BlobContainer)]
    part = next((item for item in parts if item.address == block.address), None)
    if not isinstance(part, d.Share | d.StorageQueue | d.BlobContainer) or not known(account := part.account):
        return
    at, remedy = block.spelled[_BY_NAME], "Give storage_account_id instead, with a recent azurerm 4."
    if isinstance(part, d.Share) and account.shared_keys is False:
        yield warning(at, f"azurerm creates this share with a key, and the {account.title} has keys off.", remedy)
    elif (gate := deployment.wiring.gates.get(account)) and admits_nobody(gate):
        endpoints = all_endpoints(account, deployment)
        if not any(deployment.wiring.waits(part, endpoint) for endpoint in endpoints):
            message = f"azurerm creates this over the address of the {account.title}, which is closed to the internet."
            yield warning(at, message, remedy)
