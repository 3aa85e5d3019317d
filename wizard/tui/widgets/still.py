"""For the many widgets that a key press leaves as they are."""

from typing import Any, Self

from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget


class Still(Widget):
    """Keeps its lines until it is refreshed.

    For each frame Textual asks every widget in a scrolling area for its lines, and resolves its styles anew.
    """

    _kept: tuple[Region, Size, list[Strip]] | None = None

    def appear(self, wanted: bool) -> None:
        if self.display != wanted:
            self.display = wanted

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._kept is None or self._kept[:2] != (crop, self.outer_size):
            self._kept = crop, self.outer_size, super().render_lines(crop)
        return self._kept[2]

    def refresh(self, *regions: Region, **options: Any) -> Self:
        self._kept = None
        return super().refresh(*regions, **options)

    def notify_style_update(self) -> None:
        self._kept = None
        super().notify_style_update()
