"""Questions about the pipeline that deploys the design."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from wizard.answers import types as t
from wizard.answers.base import Section, ask

_GITHUB = {"kind": ("github",)}
_GITHUB_ADDRESS = re.compile(r"^((https?://|ssh://)?(git@|www\.)?github\.com[/:])|(\.git)?/?$", re.IGNORECASE)


_Repository = Annotated[
    t.Word,
    AfterValidator(lambda given: _GITHUB_ADDRESS.sub("", given)),
    t.matching(r"(?a)[A-Za-z0-9][\w-]{0,38}/[\w.-]{1,100}", "a repository on github.com", "Write it like acme/shop."),
]
_Branch = Annotated[
    t.Word,
    AfterValidator(lambda given: given.removeprefix("refs/heads/")),
    t.matching(r"(?a)(?!.*\.\.)\w[\w.-]*(/[\w.-]+)*", "a branch", "Use letters, digits, dots, hyphens and slashes."),
]
_Label = Annotated[t.Word, t.matching(r"(?a)\w[\w.=/:-]*", "a runner's label", "Write it like self-hosted.")]
_Source = Annotated[
    t.Word,
    t.matching(
        r"(git\+)?https://[^\s/@]+/\S+|\./.+",
        "a place to install aca-wizard from",
        "It is not on PyPI, where anybody could take its name. Give a git+https:// or https:// address with no "
        "password in it, or a path in the repository that starts with ./.",
    ),
]


class Pipeline(Section):
    kind: Annotated[Literal["none", "github"], t.choice()] = ask(
        "Pipeline",
        "Adds a workflow that checks a pull request and deploys on a merge, with no password, and a bootstrap "
        "folder that an administrator applies first.",
        "none",
        choices={"none": "None: apply by hand", "github": "GitHub Actions"},
    )
    repository: _Repository | None = ask(
        "Repository", "Azure trusts this repository alone.", None, when=_GITHUB, essential=True, hint="e.g. acme/shop"
    )
    branch: _Branch = ask("Branch", "A push to it deploys.", "main", when=_GITHUB)
    runner: Annotated[list[_Label], t.Listed] = ask(
        "Runner labels",
        "For a runner of your own, one a line. GitHub's runners cannot reach what is private to your network.",
        factory=list,
        when=_GITHUB,
        hint="GitHub's",
    )
    environments: t.Flag = ask(
        "GitHub environments",
        "Each stage deploys in one, which holds its secrets and can wait for approval. A private repository on "
        "GitHub Free has none: turn this off, and Azure trusts the branch instead.",
        True,
        when=_GITHUB,
    )
    plan_pull_requests: t.Flag | None = ask(
        "Plan pull requests",
        "A plan reads the state and the apps' secrets, so whoever can push a branch can read them too. Left empty, "
        "only a stage that is named like dev or test, and shares no data with others, is planned.",
        None,
        when=_GITHUB,
        hint="only for dev and test",
    )
    migration: t.Name | None = ask(
        "Migration job",
        "It runs with each release, and must succeed before the apps get their new images. Write none for no job.",
        None,
        when=_GITHUB,
        hint="the manual job named migrate",
        names=("jobs",),
    )
    wizard_source: _Source | None = ask(
        "aca-wizard from",
        "Where the workflow installs aca-wizard from, to run its check: a git or wheel address, or a path in the "
        "repository. Left empty, it is the repository's variable ACA_WIZARD_SOURCE.",
        None,
        when=_GITHUB,
        hint="e.g. ./tools/aca-wizard",
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        if isinstance(given, str):
            given = {"repository" if "/" in given else "kind": given}
        return {"kind": "github", **given} if isinstance(given, dict) and given.get("repository") else given
