"""What is known beforehand about the text that a resource reports.

Source: the attributes in azurerm's resource pages, under sources.AZURERM_SERVICES.
"""

import re
from collections.abc import Sequence
from functools import cache

# The known pieces, between which something unknown lies.
_FORMS = {
    r"vault_uri|(primary|secondary)_(blob|web|queue|table|file|dfs)_endpoint": ("https://", "/"),
    r"(latest_revision_)?fqdn|fully_qualified_domain_name|default_host_?name|login_server": ("", ".", ""),
    r"(versionless_|resource_manager_)?id": ("", "/", ""),
}
_CREDENTIAL = re.compile(
    r"(primary|secondary)_?(access|shared|readonly|master)?_?key|\w*connection_?string\w*|\w*password|sas"
    r"|(client|application)_secret|private_key_\w+",
    re.IGNORECASE,
)
_CREDENTIALS_BY_TYPE = {
    "random_password": "result",
    "azurerm_key_vault_secret": "value",
    "azuread_application_password": "value",
    "azuread_service_principal_password": "value",
}
# Microsoft says that its connection string is no security token.
_NO_CREDENTIALS = ("azurerm_application_insights",)


def is_credential(resource_type: str, path: Sequence[str | int]) -> bool:
    names = [step for step in path if isinstance(step, str)]
    if not names or resource_type in _NO_CREDENTIALS:
        return False
    listed = names[-2:] in (["keys", "value"], ["passwords", "value"])
    return listed or _CREDENTIALS_BY_TYPE.get(resource_type) == names[-1] or bool(_CREDENTIAL.fullmatch(names[-1]))


@cache
def form_of(resource_type: str, attribute: str) -> tuple[str, ...] | None:
    if not resource_type.startswith(("azurerm_", "azapi_")) or resource_type.endswith("_client_config"):
        return None
    return next((pieces for names, pieces in _FORMS.items() if re.fullmatch(names, attribute)), None)
