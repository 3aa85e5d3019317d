# The forecast of each case in test_designs.py: a line for each effect, followed by its commands.
nothing: []
tags:
  - 'change the tags: on every resource, in place'
version:
  - 'change azurerm''s version: from 4 to 5; run terraform init -upgrade'
state:
  - 'change where the state is kept: run terraform init -migrate-state'
switch:
  - 'move 4 resources: from azapi to azurerm, without recreating them'
switch and change:
  - 'change environment cae-shop: mode from none to WorkloadProfiles'
  - 'change app web: max replicas from 2 to 3'
  - 'move 4 resources: from azurerm to azapi, without recreating them'
many settings:
  - 'change app web: image of container web from nginx:1.27 to nginx:1.28; cpu of container web from 0.5 to 1; memory of container web from 1 to 2; min replicas from 0 to 1; and 1 more'
variables:
  - 'change app web: value of environment variable A'
a variable comes:
  - 'change app web: adds environment variable B, adds environment variable C and drops environment variable A of container web'
the pipeline's image: []
zones:
  - 'replace environment cae-shop: zone redundant from off to on'
  - 'replace app web: its environment is replaced'
a secret's source:
  - 'add generated secret web_key'
  - 'change app web: value of secret key from var.web_key to another value; restart it afterwards, as a running replica keeps a secret''s old value'
new keys:
  - 'replace Redis cache amr-shop-cache-…: high availability from off to on; its keys and values will be lost'
  - 'change app web: it gets the new key of the Redis cache amr-shop-cache-…; restart it afterwards, as a running replica keeps a secret''s old value'
closed to the internet:
  - 'change environment cae-shop: mode from none to WorkloadProfiles'
  - 'change app web: external of ingress from on to off; its URL changes, which takes a second apply'
  - 'terraform apply'
  - 'terraform apply'
closed to the internet with azapi:
  - 'change app web: external of ingress from on to off'
a profile goes:
  - 'change environment cae-shop: drops workload profile general'
  - 'change app web: profile from general to Consumption; Azure may refuse to drop a profile that is in use, so move it first'
  - 'az containerapp update --resource-group rg-shop --name web --workload-profile-name Consumption'
  - 'terraform apply'
a profile gives way:
  - 'change environment cae-shop: name of workload profile big from general to big; sku of workload profile big from D4 to D8'
  - 'change app web: profile from general to big; Azure may refuse to drop a profile that is in use, so move it first, in a run that keeps general'
  - 'terraform apply'
a job leaves its profile:
  - 'change environment cae-shop: drops workload profile general'
  - 'change job task: profile from general to Consumption; Azure may refuse to drop a profile that is in use, so move it first'
  - 'az containerapp job update --resource-group rg-shop --name task --workload-profile-name Consumption'
  - 'terraform apply'
an app leaves a profile that stays:
  - 'change app web: profile from general to Consumption'
the way out goes:
  - 'destroy public IP address pip-shop-nat: its address will be lost'
  - 'destroy NAT gateway ng-shop'
  - 'change subnet snet-apps-10.0.0.0_26: nat gateway from NAT gateway ng-shop to none'
  - 'change app web: response_export_values'
the way out goes with azurerm:
  - 'destroy public IP address pip-shop-nat: its address will be lost'
  - 'destroy NAT gateway ng-shop'
  - 'change subnet snet-apps-10.0.0.0_26: nat gateway from NAT gateway ng-shop to none'
the hub goes:
  - 'destroy route table rt-shop'
  - 'destroy peering to-hub'
  - 'destroy peering to-shop: that takes its subscription''s provider once more'
  - 'echo ''{"provider":{"azurerm":[{"alias":"network_subscription","subscription_id":"22222222-2222-2222-2222-222222222222","features":{},"resource_provider_registrations":"none"}]}}'' > leaving.tf.json'
  - 'terraform apply'
  - 'rm leaving.tf.json'
  - 'change subnet snet-apps-10.0.0.0_26: route table from route table rt-shop to none'
a closed account goes:
  - 'destroy subnet snet-endpoints-10.0.0.64_28'
  - 'destroy storage account stshopfiles…: all that it holds will be lost; azurerm 4 may be unable to read it first'
  - 'terraform apply -refresh=false'
  - 'destroy private DNS zone privatelink.blob.core.windows.net'
  - 'destroy DNS zone link link-shop'
  - 'destroy private endpoint pep-shop-files-blob'
an open account goes:
  - 'destroy storage account stshopfiles…: all that it holds will be lost'
a closed account goes with azurerm 5:
  - 'destroy subnet snet-endpoints-10.0.0.64_28'
  - 'destroy storage account stshopfiles…: all that it holds will be lost'
  - 'destroy private DNS zone privatelink.blob.core.windows.net'
  - 'destroy DNS zone link link-shop'
  - 'destroy private endpoint pep-shop-files-blob'
the group is taken over:
  - 'add resource group rg-shop: it exists already, so it must be imported first'
  - 'terraform import azurerm_resource_group.this "/subscriptions/$(az account show --query id --output tsv)"/resourceGroups/rg-shop'
  - 'terraform apply'
a region under a NAT gateway:
  - 'replace resource group rg-shop: location from swedencentral to northeurope; it keeps its name, so it must be destroyed first'
  - 'terraform destroy -target=azapi_resource.resource_group'
  - 'terraform apply'
  - 'replace VNet vnet-shop: location from swedencentral to northeurope'
  - 'replace subnet snet-apps-10.0.0.0_26: its VNet is replaced'
  - 'replace Log Analytics workspace log-shop: location from swedencentral to northeurope; its logs will be lost'
  - 'replace environment cae-shop: location from swedencentral to northeurope'
  - 'replace app web: location from swedencentral to northeurope'
  - 'replace public IP address pip-shop-nat: location from swedencentral to northeurope; its address will be lost'
  - 'replace NAT gateway ng-shop: location from swedencentral to northeurope'
  - 'replace network security group nsg-shop-apps: location from swedencentral to northeurope'
a new name under a NAT gateway:
  - "replace resource group rg-shop: name from rg-shop to rg-store; only a destroy checks that it holds nothing of other people's"
  - 'terraform destroy -target=azapi_resource.resource_group'
  - 'terraform apply'
  - 'replace VNet vnet-shop: name from vnet-shop to vnet-store'
  - 'replace subnet snet-apps-10.0.0.0_26: its VNet is replaced'
  - 'replace Log Analytics workspace log-shop: name from log-shop to log-store; its logs will be lost'
  - 'replace environment cae-shop: name from cae-shop to cae-store'
  - 'replace app web: its resource group is replaced'
  - 'replace public IP address pip-shop-nat: name from pip-shop-nat to pip-store-nat; its address will be lost'
  - 'replace NAT gateway ng-shop: name from ng-shop to ng-store'
  - 'replace network security group nsg-shop-apps: name from nsg-shop-apps to nsg-store-apps'
a firewall goes:
  - 'destroy subnet AzureFirewallSubnet'
  - 'destroy public IP address pip-shop-firewall: its address will be lost'
  - 'destroy firewall policy afwp-shop'
  - 'destroy firewall rule group container-apps'
  - 'destroy firewall afw-shop'
  - 'destroy route table rt-shop: its subnet must let go of it first'
  - 'terraform apply -target=azapi_resource.subnet_apps'
  - 'terraform apply'
  - 'change subnet snet-apps-10.1.0.0_26: route table from route table rt-shop to none'
  - 'change app web: response_export_values'
ranges move under a firewall:
  - 'replace subnet snet-apps-10.1.0.0_26: cidr from 10.1.0.0/26 to 10.2.0.0/26'
  - 'replace subnet AzureFirewallSubnet: cidr from 10.1.0.64/26 to 10.2.0.64/26; its name stays the same, so Terraform needs -replace'
  - 'terraform apply -replace=azurerm_subnet.firewall'
  - 'replace environment cae-shop: its subnet is replaced'
  - 'replace app web: its environment is replaced'
  - 'replace firewall afw-shop: its subnet is replaced'
  - 'change VNet vnet-shop: ranges from 10.1.0.0/22 to 10.2.0.0/22'
  - 'change firewall rule group container-apps: sources from 10.1.0.0/26 to 10.2.0.0/26'
  - 'change route table rt-shop: it follows the firewall, which is replaced'
sign-in goes:
  - 'destroy sign-in of the app web'
  - 'change app web: ingress[0].ip_security_restriction[0].name, ingress[0].ip_security_restriction[0].action and ingress[0].ip_security_restriction[0].ip_address_range; azurerm would leave it closed until a second apply'
  - 'terraform apply'
  - 'terraform apply'
sign-in goes with azapi:
  - 'destroy sign-in of the app web'
  - 'change app web: body.properties.configuration.ingress.ipSecurityRestrictions[0].name, body.properties.configuration.ingress.ipSecurityRestrictions[0].action, body.properties.configuration.ingress.ipSecurityRestrictions[0].ipAddressRange and ignore_body_changes'
sign-in without a secret goes:
  - 'destroy managed identity id-shop-web-sign-in'
  - 'destroy sign-in of the app web'
  - 'change app web: drops managed identity id-shop-web-sign-in; drops secret override-use-mi-fic-assertion-client-id; azurerm would leave it closed until a second apply'
  - 'terraform apply'
  - 'terraform apply'
sign-in stays:
  - 'change app web: max replicas from 2 to 3'
Front Door goes:
  - 'destroy Front Door afd-shop: its domains'' validation and certificates will be lost'
  - 'destroy Front Door endpoint fdeshopweb…'
  - 'destroy origin group web'
  - 'destroy Front Door origin web'
  - 'destroy Front Door route default'
  - 'destroy Front Door WAF policy fdfpshop'
  - 'destroy Front Door security policy waf'
  - 'change environment cae-shop: public access from off to on'
a second domain:
  - 'add custom domain b.example.com'
  - 'add managed certificate b-example-com'
  - 'add azapi_resource_action.release_b_example_com_keeping_a_example_com[0]'
  - 'change app web: body.properties.configuration.ingress.customDomains[1].name and body.properties.configuration.ingress.customDomains[1].bindingType'
a group with a secret switches:
  - 'replace container group agent: its secrets cannot be imported, and azurerm cannot set them in place'
  - 'move 5 resources: from azapi to azurerm, without recreating them'
a group with a secret switches to azapi:
  - 'change environment cae-shop: mode from none to WorkloadProfiles'
  - 'move 5 resources: from azurerm to azapi, without recreating them'
the pipeline takes the image:
  - 'change app web: cpu of container web from 0.5 to 1; memory of container web from 1 to 2'
many variables come:
  - 'change app web: env of container web'
a server's user:
  - 'replace PostgreSQL server psql-shop-db-…: login from app to other; its databases and their backups will be lost'
  - 'replace database shop: its PostgreSQL server is replaced; its tables will be lost'
  - 'replace private endpoint pep-shop-db: its PostgreSQL server is replaced'
  - 'change app web: value of secret db-url from postgresql://app:…@…:5432/shop?sslmode=require to postgresql://other:…@…:5432/shop?sslmode=require; restart it afterwards, as a running replica keeps a secret''s old value'
a server's disk is lowered: []
a rotation:
  - 'replace generated secret db_password: rotated from none to 2026-12-29; its value will be lost'
  - 'change PostgreSQL server psql-shop-db-…: it follows the generated secret, which is replaced'
  - 'change app web: adds environment variable ROTATED_ON of container web'
a restore is tidied away: []
a server becomes existing: []
Front Door goes with azapi:
  - 'destroy Front Door afd-shop: its domains'' validation and certificates will be lost'
  - 'destroy Front Door endpoint fdeshopweb…'
  - 'destroy origin group web'
  - 'destroy Front Door origin web'
  - 'destroy Front Door route default'
  - 'destroy Front Door WAF policy fdfpshop'
  - 'destroy Front Door security policy waf'
  - 'change environment cae-shop: public access from off to on'
the last extension goes with azapi:
  - 'change PostgreSQL setting azure.extensions: value from vector to none'
Front Door stays:
  - 'change environment cae-shop: adds workload profile general'
a profile comes:
  - 'change environment cae-shop: adds workload profile general'
version with private DNS:
  - 'change azurerm''s version: from 4 to 5; run terraform init -upgrade'
switch with private DNS:
  - 'move 10 resources: from azapi to azurerm, without recreating them'
switch and region:
  - 'replace resource group rg-shop: location from swedencentral to northeurope'
  - 'replace Log Analytics workspace log-shop: its resource group is replaced; its logs will be lost'
  - 'replace environment cae-shop: its resource group is replaced'
  - 'replace app web: its resource group is replaced'
  - 'move 4 resources: from azapi to azurerm, without recreating them'
a closed account stays:
  - 'change the tags: on every resource, in place'
a closed account is replaced:
  - 'replace storage account stshopfiles…: name from stshopfiles… to stshopfilesz…; redundancy from LRS to ZRS; all that it holds will be lost'
  - 'replace private endpoint pep-shop-files-blob: its storage account is replaced'
  - 'replace role assignment Storage Blob Data Contributor: name'
  - 'change app web: value of environment variable AZURE_STORAGE_ACCOUNT; value of environment variable AZURE_STORAGEBLOB_RESOURCEENDPOINT'
a scaler's settings:
  - 'change app web: metadata of scale rule load'
four variables come:
  - 'change app web: adds environment variable A, adds environment variable B, adds environment variable C and adds environment variable D of container web'
other logs with azapi:
  - 'destroy Log Analytics workspace log-shop: its logs will be lost'
  - 'change environment cae-shop: workspace from Log Analytics workspace log-shop to Log Analytics workspace shared'
