from ._anything import named

__getattr__ = named
unwrapinstance = id


def isdeleted(_wrapper: object) -> bool:
    return False
