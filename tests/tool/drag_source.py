"""Drops files on the tuner's window as a file manager does, by the XDND protocol."""
import ctypes
import subprocess
from collections.abc import Sequence
from ctypes import c_char_p, c_int, c_long, c_ulong, c_void_p
from pathlib import Path

from driver import Tuner, wait_for

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
VERSION = 5
Event = c_long * 24  # an XEvent, each of whose fields that are used here fills a long or begins one

x11 = ctypes.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = c_void_p
x11.XInternAtom.restype = x11.XDefaultRootWindow.restype = x11.XCreateSimpleWindow.restype = c_ulong


class DragSource:
    def __init__(self) -> None:
        self.display = c_void_p(x11.XOpenDisplay(None))
        assert self.display.value, "there is no display"
        root = c_ulong(x11.XDefaultRootWindow(self.display))
        self.window: int = x11.XCreateSimpleWindow(self.display, root, 0, 0, 1, 1, 0, c_ulong(0), c_ulong(0))

    def atom(self, name: str) -> int:
        return int(x11.XInternAtom(self.display, c_char_p(name.encode()), 0))

    def send(self, target: int, kind: int, *fields: int) -> None:
        x11.XSendEvent(self.display, c_ulong(target), 0, c_long(0), Event(kind, 0, 0, 0, *fields))
        x11.XFlush(self.display)

    def message(self, target: int, name: str, *data: int) -> None:
        self.send(target, CLIENT_MESSAGE, target, self.atom(name), 32, self.window, *data)

    def receive(self, kind: int) -> Sequence[int]:
        """The event's fields after those that all have."""
        event = Event()
        wait_for(f"an X event of type {kind}", lambda: x11.XCheckTypedEvent(self.display, c_int(kind), event))
        return list(event)[4:]

    def drop(self, target: int, uris: bytes) -> None:
        x11.XSetSelectionOwner(self.display, c_ulong(self.atom("XdndSelection")), c_ulong(self.window), c_ulong(0))
        self.message(target, "XdndEnter", VERSION << 24, self.atom("text/uri-list"))
        self.message(target, "XdndPosition", 0, 500 << 16 | 200, 0, self.atom("XdndActionCopy"))
        assert self.receive(CLIENT_MESSAGE)[1] == self.atom("XdndStatus")
        self.message(target, "XdndDrop", 0, 0)
        _, asker, selection, form, place, time, *_ = self.receive(SELECTION_REQUEST)
        x11.XChangeProperty(self.display, c_ulong(asker), c_ulong(place), c_ulong(form), 8, 0, uris, len(uris))
        self.send(asker, SELECTION_NOTIFY, asker, selection, form, place, time)
        assert self.receive(CLIENT_MESSAGE)[1] == self.atom("XdndFinished")


def drop(tuner: Tuner, *paths: Path) -> str:
    """Returns the tuner's notice, once the drop has shown."""
    search = ["xdotool", "search", "--all", "--pid", str(tuner.process.pid), "--name", "Afterglow$"]
    source = DragSource()
    try:
        source.drop(int(subprocess.check_output(search).split()[0]), "".join(f"{p.as_uri()}\r\n" for p in paths).encode())
    finally:
        x11.XCloseDisplay(source.display)
    tuner.send("sleep", 0)
    return str(tuner.state["notice"])
