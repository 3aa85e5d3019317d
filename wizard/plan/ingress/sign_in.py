"""An app's built-in sign-in with Entra ID."""

from wizard.answers import domains as asked
from wizard.azure import sign_in as facts
from wizard.deployment import App, Identity, Secret
from wizard.deployment.findings import SetAnswer, Severity
from wizard.deployment.sign_in import SignIn, SignInProvider, ways_past
from wizard.deployment.values import Attribute, Origin, seen
from wizard.plan.connections import label_apart
from wizard.plan.consistency import report
from wizard.plan.kept import ANY_CLIENT, PAST_SIGN_IN
from wizard.plan.naming import hyphenated
from wizard.plan.planner import Planner


def add_sign_in(planner: Planner, app: App, spec: asked.SignIn, *, fronted: bool) -> None:
    at = app.at.child("ingress", "sign_in")
    if not spec.client_id:
        if spec != spec.unanswered():
            message = "Sign-in is off while it has no client ID, so the app is open to everybody."
            remedy = "Give the client ID of its app registration."
            report(planner, "answer-ignored", at.child("client_id"), message, remedy, Severity.ERROR)
        return
    _check_secret(planner, app, spec, at.child("secret"))
    provider = SignInProvider(
        at=at,
        name=facts.ENTRA_PROVIDER,
        client_id=spec.client_id,
        tenant=spec.tenant_id,
        secret=spec.secret or _trusted_identity(planner, app, at),
        audiences=[f"api://{spec.client_id}"],
        clients=_clients(planner, app, spec, at),
    )
    sign_in = SignIn(
        name=facts.NAME,
        label=app.label,
        at=at,
        app=app,
        action=facts.REDIRECT if spec.kind == "site" else facts.REFUSE,
        providers=[provider],
        default_provider=facts.ENTRA_PROVIDER.lower() if spec.kind == "site" else None,
        open_paths=list(dict.fromkeys(spec.open_paths)),
        proxy=facts.STANDARD_PROXY if fronted else facts.NO_PROXY,
    )
    if _lacks_secret(app, spec):
        # It is reported as a missing answer.
        sign_in.silenced.add("sign-in-secret")
    _refuse_ways_past(planner, app, planner.add(sign_in))


def _clients(planner: Planner, app: App, spec: asked.SignIn, at: Origin) -> list[str]:
    """Those whose tokens get in. With none, all of the tenant's do."""
    assert spec.client_id
    unnamed, remedy = spec.kind == "api" and not spec.clients, "Name the clients that call it."
    fix = [SetAnswer(at.child("clients"), spec.clients or [spec.client_id], "Admit only the clients that are named")]
    # Closing a deployed API would shut out its callers, whom only its owner can name.
    if spec.any_client or (unnamed and planner.keeps(f"{ANY_CLIENT}{app.name}")):
        message = f"Every program in the directory can get a token that {app.name} accepts."
        fix += [SetAnswer(at.child("any_client"), None)] if spec.any_client else []
        report(planner, "sign-in-clients", at.child("clients"), message, remedy, fix=fix)
        return []
    if unnamed:
        message = f"No client is named, so {app.name} accepts only tokens that its own registration asked for."
        report(planner, "sign-in-clients", at.child("clients"), message, remedy, fix=fix)
    # A site's visitors come with a token for its own registration.
    return list(dict.fromkeys([spec.client_id, *spec.clients]))


def _refuse_ways_past(planner: Planner, app: App, sign_in: SignIn) -> None:
    """The rule only warns, which is all that a folder gets that was deployed so."""
    ways = [way for way in ways_past(sign_in) if way.is_certain]
    if ways and not planner.keeps(f"{PAST_SIGN_IN}{app.name}"):
        sign_in.silenced.add("sign-in-bypassed")
        for way in ways:
            report(planner, "sign-in-bypassed", way.at, way.message, way.remedy, Severity.ERROR, way.fix)


def _lacks_secret(app: App, spec: asked.SignIn) -> bool:
    return bool(spec.secret) and all(secret.name != spec.secret for secret in seen(app.secrets))


def _check_secret(planner: Planner, app: App, spec: asked.SignIn, at: Origin) -> None:
    if _lacks_secret(app, spec):
        # The answer is not repeated, in case it is the secret itself.
        message = f"{app.name} has no secret of this name."
        remedy = "Add it to the app's secrets, and give its name here, not its value."
        report(planner, "answer-missing", at, message, remedy)
    elif spec.tenant_id and not spec.secret:
        message = "A registration in another directory cannot trust this subscription's managed identity."
        remedy = "Name a client secret or, if it is the subscription's own directory, leave the tenant out."
        report(planner, "answer-missing", at, message, remedy)


def _trusted_identity(planner: Planner, app: App, at: Origin) -> str:
    """An identity of its own, since whatever holds it can act as the registration. Gives the secret that names it."""
    label = label_apart(planner, f"{app.label}_sign_in")
    identity = planner.create(Identity, planner.named("id", hyphenated(label)), at, label=label)
    app.identities = [*seen(app.identities), identity]
    app.secrets = [
        *seen(app.secrets),
        Secret(at=at, name=facts.IDENTITY_SECRET, value=Attribute(identity, "client_id")),
    ]
    return facts.IDENTITY_SECRET
