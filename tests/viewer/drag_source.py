"""Drop a file on a window as a file manager does, by XDND. Arguments: WINDOW X Y FILE."""

import sys
from ctypes import POINTER, byref, c_ubyte, cast
from pathlib import Path

from pyglet.libs.x11 import xlib

target, x, y = map(int, sys.argv[1:4])
address = f"{Path(sys.argv[4]).resolve().as_uri()}\r\n".encode()
display = xlib.XOpenDisplay(None)
source = xlib.XCreateSimpleWindow(display, xlib.XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0)


def atom(name):
    return xlib.XInternAtom(display, name.encode(), False)


def send(kind, *numbers):
    event = xlib.XEvent()
    message = event.xclient
    message.type, message.window, message.message_type, message.format = (
        xlib.ClientMessage,
        target,
        atom(kind),
        32,
    )
    message.data.l[: len(numbers) + 1] = source, *numbers
    xlib.XSendEvent(display, target, False, 0, byref(event))


xlib.XSetSelectionOwner(display, atom("XdndSelection"), source, 0)
send("XdndEnter", 5 << 24, atom("text/uri-list"))
send("XdndPosition", 0, x << 16 | y, 0, atom("XdndActionCopy"))
send("XdndDrop")

event, reply = xlib.XEvent(), xlib.XEvent()
while event.type != xlib.SelectionRequest:
    xlib.XNextEvent(display, byref(event))
request = event.xselectionrequest
data = cast(address, POINTER(c_ubyte))
xlib.XChangeProperty(display, request.requestor, request.property, request.target, 8, 0, data, len(address))
reply.type = xlib.SelectionNotify
for name in ("requestor", "selection", "target", "property", "time"):
    setattr(reply.xselection, name, getattr(request, name))
xlib.XSendEvent(display, request.requestor, False, 0, byref(reply))
xlib.XSync(display, False)
