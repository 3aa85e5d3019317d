"""From anybody's Terraform to a deployment. What cannot be known stays unknown."""

from wizard.reader.comparison import read_back
from wizard.reader.lifting import Reading, read

__all__ = ["Reading", "read", "read_back"]
