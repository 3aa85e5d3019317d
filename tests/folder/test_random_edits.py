import itertools
import random
from collections import Counter

import pytest

from tests.folder.helpers import generate, get, put, tree
from wizard.align import align, unalign
from wizard.folder import Action, Choice, FolderError, commit, prepare

NAMES = ["a.tf", "b.tf", "tests/c.hcl"]


def lines_of(text):
    return unalign(text).splitlines()


def mutated(rng, text, author, serial):
    lines = lines_of(text)
    for _ in range(rng.randint(1, 2)):
        at = rng.randint(0, len(lines))
        added = [f"{author}{'x' * rng.randrange(5)} = {next(serial)}" for _ in range(rng.choice([0, 1, 1, 2]))]
        lines[at : at + rng.choice([0, 1, 1, 2])] = added
    return align("".join(f"{line}\n" for line in lines))


def written_by(author, texts):
    return {line for text in texts for line in lines_of(text) if line.startswith(author)}


def texts_in(folder):
    return {name: get(folder / name) for name in NAMES if (folder / name).exists()}


def play(rng, folder):
    """Edit and regenerate for several rounds, yielding each action."""
    serial = itertools.count()
    model = dict.fromkeys(NAMES, "".join(f"block {{\n  first = {n}\n}}\n\n" for n in range(4)))
    generate(folder, model)
    for _ in range(6):
        for name, text in texts_in(folder).items():
            if rng.random() < 0.6:
                put(
                    folder / name,
                    mutated(rng, text, "user", serial).replace("\n", rng.choice(["\n", "\r\n"])),
                )
        before, previous = texts_in(folder), model
        model = {name: mutated(rng, text, "ours", serial) for name, text in model.items()}
        files = {name: text for name, text in model.items() if rng.random() < 0.9}
        update = prepare(folder, files, {})
        yield from (change.action for change in update.changes)
        choices = {change.name: rng.choice(list(Choice)) for change in update.conflicts}
        if choices:
            untouched = tree(folder)
            with pytest.raises(FolderError):
                commit(update)
            assert tree(folder) == untouched
            update = prepare(folder, files, {}, choices=choices)
        backups = commit(update)
        after = texts_in(folder)
        for name, text in before.items():
            home = get(backups / f"{name}.bak") if choices.get(name) == Choice.TAKE else after.get(name, "")
            assert written_by("user", [text]) <= written_by("user", [home])
        for name in files.keys() - choices.keys():
            fresh = written_by("ours", [files[name]]) - written_by("ours", [previous[name]])
            assert fresh <= written_by("ours", [after[name]])
        assert prepare(folder, files, {}).up_to_date


def test_no_line_of_the_user_is_ever_lost(tmp_path):
    seen = Counter(action for seed in range(30) for action in play(random.Random(seed), tmp_path / str(seed)))
    assert min(seen[Action.MERGE], seen[Action.CONFLICT]) > 50
