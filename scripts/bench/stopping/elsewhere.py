def cold() -> int:
    return 0  # @cold
