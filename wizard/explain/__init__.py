"""Azure errors and silent failures: their likely causes, and a matcher for pasted text."""

from wizard.explain.catalogue import explanations
from wizard.explain.explanation import Cause, Explanation
from wizard.explain.matching import MAX_CHARACTERS, match

__all__ = ["MAX_CHARACTERS", "Cause", "Explanation", "explanations", "match"]
