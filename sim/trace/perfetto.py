"""Events as a Perfetto trace: a track for each box, and an arrow for each entry of a message.

The file is a `Trace` protocol buffer of `TrackEvent` packets. The field numbers are Perfetto's.
"""

import struct
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_BEGIN, _END, _INSTANT = 1, 2, 3
_FLOW, _FLOW_END = 47, 48


class Tracks:
    """`regions` gives each box's region, under which its track is shown."""

    def __init__(self, regions: Mapping[str, str]) -> None:
        self._regions = regions
        self._boxes = {box: uuid for uuid, box in enumerate(regions, 2)}
        self._flows = 0

    def heading(self, phases: Iterable[tuple[str, int, int]]) -> Iterator[bytes]:
        """The tracks, and on the first of them each phase with its start and end."""
        named = dict.fromkeys(filter(None, self._regions.values()))
        regions = {region: uuid for uuid, region in enumerate(named, len(self._boxes) + 2)}
        for name, uuid in ("phases", 1), *regions.items():
            yield _track(uuid, name)
        for box, uuid in self._boxes.items():
            yield _track(uuid, box, regions.get(self._regions[box]))
        for name, start, end in phases:
            yield _event(start, 1, _BEGIN, _text(23, name))
            yield _event(end, 1, _END, b"")

    def events(self, table: Any) -> Iterator[bytes]:
        """Of a table of sendings. What is lost leaves its box, and has no arrow."""
        for row in table.to_pylist():
            source, time = self._boxes[row["box"]], row["time"]
            about = _text(23, row["wire"] or row["event"]) + _annotations(row)
            if row["kind"] != "message":
                yield _event(time, source, _INSTANT, _text(22, row["kind"]) + about)
                continue
            self._flows += 1
            flow = struct.pack("<Q", self._flows)
            sent = _text(22, "sent") + about + _fixed(_FLOW, flow)
            received = _text(22, "received") + about + _fixed(_FLOW_END, flow)
            yield _event(row["sent"], source, _INSTANT, sent)
            yield _event(time, self._boxes[row["target"]], _INSTANT, received)


def _track(uuid: int, name: str, parent: int | None = None) -> bytes:
    descriptor = _number(1, uuid) + _text(2, name) + (_number(5, parent) if parent else b"")
    return _packet(_nested(60, descriptor))


def _event(time: int, track: int, kind: int, rest: bytes) -> bytes:
    return _packet(_number(8, time) + _nested(11, _number(9, kind) + _number(11, track) + rest))


def _annotations(row: Mapping[str, Any]) -> bytes:
    values = {"key": _number(4, row["key"]), "value": _fixed(5, struct.pack("<d", row["value"]))}
    if row["text"]:
        values["text"] = _text(6, row["text"])
    return b"".join(_nested(4, _text(10, name) + value) for name, value in values.items())


def _packet(content: bytes) -> bytes:
    return _nested(1, content + _number(10, 1))


def _number(field: int, number: int) -> bytes:
    return _varint(field << 3) + _varint(number % 2**64)


def _fixed(field: int, eight_bytes: bytes) -> bytes:
    return _varint(field << 3 | 1) + eight_bytes


def _nested(field: int, content: bytes) -> bytes:
    return _varint(field << 3 | 2) + _varint(len(content)) + content


def _text(field: int, text: str) -> bytes:
    return _nested(field, text.encode())


def _varint(number: int) -> bytes:
    groups = []
    while number > 127:
        groups.append(number & 127 | 128)
        number >>= 7
    return bytes([*groups, number])
