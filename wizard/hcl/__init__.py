"""An offline evaluator for the Terraform language."""

from wizard.hcl.diagnostics import Gap, HclSyntaxError, LoadError, Location, Problem
from wizard.hcl.parser import parse, syntax_problems, warm_up

__all__ = ["Gap", "HclSyntaxError", "LoadError", "Location", "Problem", "parse", "syntax_problems", "warm_up"]
