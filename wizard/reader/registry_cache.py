"""A registry's cache rules and credential sets."""

from wizard import deployment as d
from wizard.deployment.registry_cache import CacheCredentials, CacheRule
from wizard.reader import access
from wizard.reader.register import reads
from wizard.reader.views import Settings, View


@reads(CacheCredentials)
def credentials(view: View) -> Settings:
    first = view["authentication_credentials | properties.authCredentials"].first()
    user = access.vault_secret(first["username_secret_id | usernameSecretIdentifier"])
    token = access.vault_secret(first["password_secret_id | passwordSecretIdentifier"])
    found = {
        "vault": user.get("vault"),
        "user_secret": user.get("vault_secret"),
        "token_secret": token.get("vault_secret"),
    }
    return {
        "registry": view.links.required(view["container_registry_id | parent_id"], d.Registry),
        "server": view["login_server | properties.loginServer"].required(),
        **{name: setting for name, setting in found.items() if setting},
    }


@reads(CacheRule)
def rule(view: View) -> Settings:
    signs_in = view["credential_set_id | properties.credentialSetResourceId"]
    return {
        "registry": view.links.required(view["container_registry_id | parent_id"], d.Registry),
        "source": view["source_repo | properties.sourceRepository"].required(),
        "target": view["target_repo | properties.targetRepository"].required(),
        "credentials": view.links.by_id(signs_in, CacheCredentials),
    }
