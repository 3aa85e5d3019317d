"""What Azure itself cannot change in place, where that is less than what azurerm replaces for."""

# https://learn.microsoft.com/azure/container-instances/container-instances-update
FIXED_IN_A_GROUP = ("reach", "subnet", "restart_policy", "cpu", "memory")
