"""Runs inside gdb: decodes values and script stacks by reading memory, and answers in JSON through one MI command."""

from . import commands, guards, operators

guards.install()
commands.install()
operators.install()
