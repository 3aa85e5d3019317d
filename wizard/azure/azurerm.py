"""What the azurerm provider asks of its arguments. Types are given without `azurerm_`, and paths are dotted."""

# Gone in 5.0, with what takes their place. Source: sources.AZURERM_UPGRADE.
_BY_ZONE_ID = "Give private_dns_zone_id instead of the zone's name and resource group."
_LEAVE_OUT = "Leave it out."
REMOVED_IN_5 = {
    "provider": {
        "skip_provider_registration": 'Write resource_provider_registrations = "none".',
        "enhanced_validation": "Move it into the features block.",
    },
    "private_dns_a_record": {"zone_name": _BY_ZONE_ID},
    "private_dns_zone_virtual_network_link": {"private_dns_zone_name": _BY_ZONE_ID},
    "subnet": {"service_endpoints": "Write a service_endpoint block for each service."},
    "log_analytics_workspace": {
        "internet_ingestion_enabled": "Use internet_ingestion_access_type.",
        "internet_query_enabled": "Use internet_query_access_type.",
        "local_authentication_disabled": "Use local_authentication_enabled.",
    },
    "key_vault": {"enable_rbac_authorization": "Use rbac_authorization_enabled.", "contact": _LEAVE_OUT},
    "storage_share": {"storage_account_name": "Use storage_account_id."},
    "storage_account": {
        "queue_properties": "Use an azurerm_storage_account_queue_properties resource.",
        "static_website": "Use an azurerm_storage_account_static_website resource.",
    },
    "container_registry": {
        "trust_policy_enabled": _LEAVE_OUT,
        "georeplications.regional_endpoint_enabled": "Use global_endpoint_routing_enabled.",
    },
    "monitor_diagnostic_setting": {"metric": "Use enabled_metric."},
    **{
        kind: {
            f"template.container.{probe}_probe.termination_grace_period_seconds": _LEAVE_OUT
            for probe in ("liveness", "startup")
        }
        for kind in ("container_app", "container_app_job")
    },
}
# Each with the older argument whose removal already says so.
REQUIRED_IN_5 = {
    "key_vault": {"rbac_authorization_enabled": "enable_rbac_authorization"},
    "container_registry": {"georeplications.global_endpoint_routing_enabled": "regional_endpoint_enabled"},
}
OLD_TLS = ("TLS1_0", "TLS1_1")
NEW_IN_5 = {
    "private_dns_a_record": {"private_dns_zone_id": "Give zone_name and resource_group_name."},
    "private_dns_zone_virtual_network_link": {
        "private_dns_zone_id": "Give private_dns_zone_name and resource_group_name."
    },
    "subnet": {"service_endpoint": "List the services in service_endpoints."},
    "log_analytics_workspace": {
        "internet_ingestion_access_type": "Use internet_ingestion_enabled.",
        "internet_query_access_type": "Use internet_query_enabled.",
    },
}

# The rest is from sources.AZURERM_SERVICES.
# The arguments that are maps. Any other object in a resource that is read here is a block.
MAPS = ("tags", "metadata", "environment_variables", "secure_environment_variables")
RANGES = {
    "container_app": {"max_inactive_revisions": (0, 100), "template.termination_grace_period_seconds": (0, 600)},
}
# An argument, and another that must be there with it.
NEEDS = {
    "container_app": (("ingress", "ingress.traffic_weight"), ("ingress", "ingress.target_port")),
    "container_app_environment": (
        ("internal_load_balancer_enabled", "infrastructure_subnet_id"),
        ("zone_redundancy_enabled", "infrastructure_subnet_id"),
        ("infrastructure_resource_group_name", "workload_profile"),
    ),
    "container_app_environment_storage": (("account_name", "access_key"), ("access_key", "account_name")),
    "role_assignment": (("condition_version", "condition"),),
}
# In each block at a path, exactly one of these arguments is given.
ONE_OF = {
    "container_app_job": ("", ("manual_trigger_config", "schedule_trigger_config", "event_trigger_config")),
    "container_app_environment_storage": ("", ("account_name", "nfs_server_url")),
    "firewall_policy_rule_collection_group": ("nat_rule_collection.rule", ("translated_address", "translated_fqdn")),
}
PREMIUM_REGISTRY_SWITCHES = ("zone_redundancy_enabled", "quarantine_policy_enabled", "data_endpoint_enabled")
PREMIUM_REGISTRY_SETTINGS = ("georeplications", "network_rule_set", "retention_policy_in_days")
# The account kinds that have an access tier, and those that can have a hierarchical namespace.
TIERED_STORAGE = ("BlobStorage", "StorageV2", "FileStorage")
HIERARCHICAL_STORAGE = ("BlobStorage", "StorageV2", "BlockBlobStorage")
APPS_NAMESPACE = "Microsoft.App"
