"""Where the GUI thread's time goes."""
