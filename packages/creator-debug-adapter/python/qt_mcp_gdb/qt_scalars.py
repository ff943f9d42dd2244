"""Qt's dates, times and colours."""

from __future__ import annotations

import time

from .memory import require, unpack, word_size
from .model import Decoder, Shape, View
from .qt_containers import check_references

INVALID = View("<invalid>")
JULIAN_DAY_OF_1970 = 2440588
DAY_SECONDS = 86400
IS_SHORT, HAS_DATE_AND_TIME = 1, 6
LOCAL, UTC = 0, 1
COLOR_MODELS = {2: "hsv", 3: "cmyk", 4: "hsl"}


def day_text(days_since_1970: int) -> str:
    return "{:04}-{:02}-{:02}".format(*time.gmtime(days_since_1970 * DAY_SECONDS)[:3])


def clock_text(milliseconds: int) -> str:
    seconds, fraction = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}" + (f".{fraction:03}" if fraction else "")


def date(_shape: Shape, address: int) -> View:
    day = unpack("q", address)[0]
    if day == -(2**63):
        return INVALID
    require(abs(day) < 2**31)
    return View(day_text(day - JULIAN_DAY_OF_1970))


def clock(_shape: Shape, address: int) -> View:
    milliseconds = unpack("i", address)[0]
    require(-1 <= milliseconds < DAY_SECONDS * 1000)
    return INVALID if milliseconds < 0 else View(clock_text(milliseconds))


def date_time(_shape: Shape, address: int) -> View:
    """Its milliseconds are those of its own clock. They are in the word itself where they fit and need no offset."""
    packed = unpack("n", address)[0]
    status, milliseconds, offset = packed & 0xFF, packed >> 8, 0
    if not status & IS_SHORT:
        private = packed % 256 ** word_size()
        check_references(private)
        _, status, milliseconds, offset = unpack("iiqi", private)
    if status & HAS_DATE_AND_TIME != HAS_DATE_AND_TIME:
        return INVALID
    days, rest = divmod(milliseconds, DAY_SECONDS * 1000)
    require(abs(days) < 2**31 and abs(offset) < DAY_SECONDS)
    zone = {LOCAL: "", UTC: "Z"}.get(status >> 4 & 3, ("-" if offset < 0 else "+") + clock_text(abs(offset) * 1000)[:5])
    return View(f"{day_text(days)}T{clock_text(rest)}{zone}")


def color(_shape: Shape, address: int) -> View:
    model, alpha, *parts = unpack("i5H", address)
    if model == 0:
        return INVALID
    opacity = "" if alpha == 0xFFFF else f" alpha {round(alpha / 257)}"
    levels = [round(part / 257) for part in parts]
    if model == 1:
        return View("#{:02x}{:02x}{:02x}".format(*levels) + opacity)
    require(model in COLOR_MODELS)
    # A hue is in hundredths of a degree.
    shown = levels if COLOR_MODELS[model] == "cmyk" else [-1 if parts[0] == 0xFFFF else parts[0] // 100, *levels[1:3]]
    return View(f"{COLOR_MODELS[model]}({', '.join(map(str, shown))}){opacity}")


DECODERS: dict[str, Decoder] = {"QDate": date, "QTime": clock, "QDateTime": date_time, "QColor": color}
