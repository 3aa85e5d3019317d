"""Key vaults, and the secrets that Terraform makes or keeps."""

from wizard import deployment as d
from wizard.deployment.values import Unknown
from wizard.reader.register import reads
from wizard.reader.views import MISSING, Settings, View

_DEFAULT_RETENTION_DAYS = 90


@reads(d.Vault)
def vault(view: View) -> Settings:
    rbac = view["rbac_authorization_enabled, enable_rbac_authorization | properties.enableRbacAuthorization"]
    by_default = rbac.holding(Unknown("whether the vault uses RBAC depends on the API version"))
    retention = view["soft_delete_retention_days | properties.softDeleteRetentionInDays"]
    return {
        "rbac": by_default if view.azapi and rbac.absent else rbac.flag(),
        "sku": view["sku_name | properties.sku.name"].required(),
        "public": view["public_network_access_enabled | properties.publicNetworkAccess"].switch(True),
        "retention_days": retention.integer(_DEFAULT_RETENTION_DAYS),
        "purge_protection": view["purge_protection_enabled | properties.enablePurgeProtection"].flag(),
    }


@reads(d.VaultSecret)
def secret(view: View) -> Settings:
    return {"vault": view.links.required(view["| parent_id"], d.Vault), "value": view["| properties.value"].secret()}


@reads(d.Password)
def password(view: View) -> Settings:
    return {
        "length": view["length"].integer(MISSING),
        "fewest_digits": view["min_numeric"].integer(0),
        "special": view["special"].flag(True),
        "rotated": view["keepers.rotated"].text(),
    }
