"""What the code of a project needs besides its image: a command, its migrations, and to know its new host name."""

import re

from wizard.azure.known_images import ENDING, path_of
from wizard.compose import built_in, own_address
from wizard.compose.binds import for_production
from wizard.compose.calls import squeezed
from wizard.compose.files import Files, is_file
from wizard.compose.service import Service

_DJANGO_LIST = re.compile(r"""(?m)^ALLOWED_HOSTS\s*(:[^=\n]*)?=\s*\[(\s*["'][^"'*]*["'],?)*\s*\]""")
_DJANGO_OTHER = re.compile(r"""ALLOWED_HOSTS\s*(\+=|\.(append|extend)|=\s*(\[[^\]]*["']\*|[a-z]))""")
_DEVELOPMENT = re.compile(r"""\b(vite(?! build)|ng\W+serve|webpack\W+(dev.server|serve)|vue-cli-service\W+serve)\b""")
_SCRIPT = re.compile(r"""\b(?:npm|yarn|pnpm|bun)\W+(?:run\W+)?([\w:-]+)""")
_MIGRATES = re.compile(r"(?i)migrat|db:(prepare|setup|schema)|alembic|db\W+(upgrade|push)|prestart")
_MIGRATIONS = {
    "manage.py": "python manage.py migrate",
    "bin/rails": "bin/rails db:prepare",
    "artisan": "php artisan migrate --force",
    "alembic.ini": "alembic upgrade head",
    "prisma/schema.prisma": "npx prisma migrate deploy",
}
_RAILS = re.compile(r"""\brails\W+s(erver)?\b""")


def check_command(service: Service, files: Files) -> None:
    if service.built and not service.command_line and ENDING.fullmatch(path_of(service.image)):
        fix = for_production(service, files) if not service.dockerfile.stages_with_code else None
        problem = f"Nothing says what {service.name} runs, so it ends at once."
        service.obstacle(service.at("build"), problem, fix or "Give it a command.", "args")


def check_migrations(users: list[Service]) -> None:
    """`users` are those of a managed database, which starts empty."""
    lines = [text for one in users for text in (one.name, *one.words, *one.started)]
    lines += [word for one in users for step in one.steps for word in step.words]
    if _MIGRATES.search(" ".join(lines)):
        return
    for service in users:
        for file, command in _MIGRATIONS.items():
            if service.context and is_file(service.context / file):
                problem = "The database starts empty, and nothing in the project runs its migrations."
                fix = f"Add a job with like: {service.name} and the command {command}, and start it once."
                service.obstacle(service.at("build"), problem, fix)


def check_hosts(service: Service, files: Files) -> None:
    name, context = service.name, service.context
    for variable, value in service.env.items():
        is_list = own_address.LISTS_HOSTS.search(squeezed(variable)) and re.search(r"\w\.[a-z]", value)
        if is_list and not re.search(rf"\*|azurecontainerapps|{own_address.LOCAL}|{own_address.EXAMPLE}", value):
            problem = f"{variable} allows only names that do not lead to Azure yet."
            fix = "Add your domain under the public app's ingress.domains, or add its public_host here."
            service.obstacle(value.at, problem, fix, f"env.{variable}")
    if several := own_address.subdomains(service):
        problem = f"{name} serves several subdomains, and an app has only one name of Azure's."
        fix = "Add a domain of yours for each, under ingress.domains."
        service.obstacle(several[0].at, problem, fix, "ingress.domains")
    if not context or not files.holds(context):
        return
    at = built_in.mention(_DJANGO_LIST, context, files) if is_file(context / "manage.py") else None
    if at and not built_in.mention(_DJANGO_OTHER, context, files):
        problem = f"The code of {name} lists the hosts that it answers to, and its new address is not among them."
        fix = "Read ALLOWED_HOSTS from a variable, and give that the public app's public_host."
        service.obstacle(at, problem, fix, "env")
    if _is_development_server(service, files):
        problem = f"{name} runs a server for development, which refuses any host name but localhost."
        service.obstacle(service.at("command"), problem, "Build it for production, and start that.", "build")


def _is_development_server(service: Service, files: Files) -> bool:
    line, context = service.command_line, service.context
    if _RAILS.search(line):
        variables = service.variables
        return variables.get("RAILS_ENV", "development") == "development" and "RAILS_DEVELOPMENT_HOSTS" not in variables
    assert context
    copied = [source for source, _ in service.dockerfile.copies if source.endswith("package.json")]
    manifest = context / (copied[-1] if copied else "package.json")
    if (script := _SCRIPT.search(line)) and files.holds(manifest) and is_file(manifest):
        body = re.search(rf'"{re.escape(script[1])}"\s*:\s*"(.*)"', files.text(manifest))
        line += f" {body[1]}" if body else ""
    is_open = re.compile(r"allowedHosts|allowed-hosts|disable-?[hH]ost-?[cC]heck")
    return (
        bool(_DEVELOPMENT.search(line)) and not is_open.search(line) and not built_in.mention(is_open, context, files)
    )
