"""Jinja templates for the generated files, installed as `wizard.templates`."""
