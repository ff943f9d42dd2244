"""Applies edited sources to the running application."""
