"""From a deployment to the text of its files."""

from wizard.output.renderer import Renderer, render

__all__ = ["Renderer", "render"]
