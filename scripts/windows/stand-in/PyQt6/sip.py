unwrapinstance = id


def isdeleted(_wrapper: object) -> bool:
    return False
