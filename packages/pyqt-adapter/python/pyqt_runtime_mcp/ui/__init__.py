"""The wire methods, which run on the GUI thread. Importing a module registers its methods."""

from ..qt import keep_camel_case

__all__ = [
    "actions",
    "application",
    "capture",
    "choices",
    "keyboard",
    "layouts",
    "models",
    "overlay",
    "pointer",
    "properties",
    "query",
    "reach",
    "signals",
    "windows",
]

for _name in __all__:
    __import__(f"{__name__}.{_name}")
keep_camel_case()
