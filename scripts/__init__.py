"""Maintenance commands; see the Makefile."""
