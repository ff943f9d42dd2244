"""A stand-in for PyQt6, which spares these checks a Qt for Windows. It has an event loop, and no widgets."""
