"""Where work that need be done only once is kept between runs."""

from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path | None:
    """The user's cache folder, or None if it cannot be made: a cache is never required."""
    try:
        return user_cache_path("aca-wizard", ensure_exists=True)
    except OSError:
        return None
