"""The Entra ID application that an app signs its visitors in with, where the folder registers it too.

Source: learn.microsoft.com/azure/container-apps/authentication-entra.
"""

from collections.abc import Iterator

from wizard import hcl
from wizard.azure.sign_in import CALLBACK, REDIRECT
from wizard.inspection.blocks.folder import Fault, Folder, ignores, nodes_at
from wizard.reader.blocks import block_of
from wizard.rules.providers.blocks import REGISTRATION

_CLIENT = "properties.identityProviders.azureActiveDirectory.registration.clientId"
_ID_TOKENS = {
    "azuread_application": "web.implicit_grant.id_token_issuance_enabled",
    "azuread_application_registration": "implicit_id_token_issuance_enabled",
}


def faults(folder: Folder) -> Iterator[Fault]:
    for block in folder.azapi.values():
        action = next(nodes_at(block.body, "properties.globalValidation.unauthenticatedClientAction"), None)
        if not action or action.data != REDIRECT:
            continue
        for client in nodes_at(block.body, _CLIENT):
            if (application := client.refers_to) and application.mode == "managed" and application.type in _ID_TOKENS:
                yield from _faults_of(application, folder)


def _faults_of(application: hcl.Instance, folder: Folder) -> Iterator[Fault]:
    # Its address is known only once the app exists, so a script often adds it afterwards.
    if ignores(application, "web") or any(block_of(item).is_script for item in folder.managed):
        return
    web = application.body["web"]
    if not isinstance(web.data, hcl.Unknown) and not any(
        node.data not in (False, "false") for node in nodes_at(application.body, _ID_TOKENS[application.type])
    ):
        message = "Sign-in asks this application for an ID token, and it issues none."
        remedy = f"Set {_ID_TOKENS[application.type]} = true."
        yield Fault(REGISTRATION.id, application, application.where, message, remedy)
    lists = list(nodes_at(web, "redirect_uris"))
    for apart in folder.of_type("azuread_application_redirect_uris"):
        lists += nodes_at(apart.body, "redirect_uris")
    if lists and not any(map(_may_have_callback, lists)):
        message = f"No redirect URI ends in {CALLBACK}, where Entra ID must send visitors back."
        yield Fault(REGISTRATION.id, application, lists[0].where, message, f"Add https://HOST{CALLBACK}.")


def _may_have_callback(uris: hcl.Node) -> bool:
    items = uris.elements()
    ends = (item.data.parts[-1] if isinstance(item.data, hcl.Template) else item.data for item in items or ())
    return items is None or any(not isinstance(end, str) or end.endswith(CALLBACK) for end in ends)
