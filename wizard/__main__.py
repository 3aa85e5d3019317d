"""The entry point."""

import atexit
import gc
import os
import sys


def run() -> None:
    # Start-up makes many objects and little garbage. Collecting as usual costs a sixth of a short run.
    gc.set_threshold(200_000)
    if sys.argv[1:2] in (["check"], ["generate"]):
        gc.disable()  # Nearly all that these build is in use until they end.
    atexit.register(gc.freeze)
    # pydantic would search every installed package for plugins, and ours needs none.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "true")
    # After a pause, Textual waits one to two frames between its first two paints: a key, and what follows from it.
    os.environ.setdefault("TEXTUAL_FPS", "240")

    from wizard.cli import main, streams

    streams.make_usable()
    main(prog_name="aca-wizard")


if __name__ == "__main__":
    run()
