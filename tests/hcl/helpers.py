from wizard.hcl import load


def by_address(configuration):
    return {instance.address: instance for instance in configuration.instances}


def probe(expression, declarations="", files=None, **options):
    """The node for an expression, used as an argument on line 1 of probe.tf."""
    sources = {"main.tf": declarations, "probe.tf": f'resource "probe" "it" {{ value = {expression} }}'}
    return by_address(load(sources | (files or {}), **options))["probe.it"].body["value"]


def force(configuration):
    """Evaluates everything that a caller could ask for."""
    instances = configuration.instances + configuration.providers
    return [(i.body.value, i.comments, i.ignore_changes, i.depends_on(instances[0])) for i in instances]
