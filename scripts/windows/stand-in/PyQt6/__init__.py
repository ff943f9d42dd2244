"""A stand-in for PyQt6, since Qt for Windows is not to be had here. It has an event loop, and no widgets."""
