"""An offline evaluator for the Terraform language.

It runs nothing and uses no network. What cannot be known is `Unknown`, never a guess.
"""

from wizard.hcl.diagnostics import Gap, HclSyntaxError, LoadError, Location, Problem
from wizard.hcl.evaluation.instance import Instance
from wizard.hcl.evaluation.loader import Configuration, declarations, evaluate, load
from wizard.hcl.evaluation.names import Declared
from wizard.hcl.evaluation.requirements import Requirement
from wizard.hcl.evaluation.scope import NO_WORKSPACE
from wizard.hcl.syntax.parser import collector_paused, syntax_problems, warm_up
from wizard.hcl.values import AtLeast, Node, Reference, Template, Unknown, Unset

__all__ = [
    "NO_WORKSPACE",
    "AtLeast",
    "Configuration",
    "Declared",
    "Gap",
    "HclSyntaxError",
    "Instance",
    "LoadError",
    "Location",
    "Node",
    "Problem",
    "Reference",
    "Requirement",
    "Template",
    "Unknown",
    "Unset",
    "collector_paused",
    "declarations",
    "evaluate",
    "load",
    "syntax_problems",
    "warm_up",
]
