"""Opens a page in headless Chromium, and brings back its console and pictures.

The page posts JSON to /event: {log: LINE}, {frame: N, png: BASE64}, and last {done: true} or
{done: false, why: TEXT}.
"""

import base64
import contextlib
import http.server
import io
import json
import os
import re
import subprocess
import tempfile
import threading
from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from PIL import Image

_ERROR = re.compile(r"^\s*(USER |SCRIPT |SHADER )?ERROR\b|^WEBGL:")
_WARNING = re.compile(r"^\s*(USER )?WARNING\b")
_WEBGL_COMPLAINT = re.compile(r"CONSOLE.*?((?:GL_|WebGL: )(?:INVALID|OUT_OF).*?)\", source")
_DRIVER_CRASH = re.compile("GPU process exited unexpectedly|GPU state invalid")
_CRASHED = "the browser's graphics driver crashed"
# On 64-bit Arm, code that Mesa has just compiled now and then reads a constant from an unmapped address.
_TRIES = 3
_BROWSER_FLAGS = [
    "--headless",
    # Mesa, which keeps compiled shaders on disk, is several times quicker than Chromium's own SwiftShader.
    "--use-gl=angle",
    "--use-angle=gl-egl",
    "--ignore-gpu-blocklist",
    "--enable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--enable-unsafe-swiftshader",
    "--enable-logging=stderr",
    "--mute-audio",
]


@dataclass
class Run:
    log: list[str] = field(default_factory=list)
    """The page's console, with what scripts print."""
    pictures: dict[int, np.ndarray] = field(default_factory=dict)
    """uint8 (height, width, 3) by frame. The first frame is 1."""
    unfinished: str | None = "timed out"

    @property
    def errors(self):
        return [line for line in self.log if _ERROR.search(line)]

    @property
    def warnings(self):
        return [line for line in self.log if _WARNING.search(line)]


def needed(reason):
    """Skips a test whose engine is missing. In CI, which installs the engines, that is a failure."""
    (pytest.fail if os.environ.get("BILLOW_NEEDS_ENGINES") else pytest.skip)(reason)


def visit(served, timeout):
    """`served` has the content type and the bytes at each path. The page is at "/"."""
    for _ in range(_TRIES):
        result, ended = Run(), threading.Event()
        with _server(served, result, ended) as port, _browser(port, result, ended):
            ended.wait(timeout)
            ended.set()
        if _CRASHED not in result.log:
            return result
        print(_CRASHED)
    return replace(result, unfinished=_CRASHED)


def picture(source):
    with Image.open(source) as picture:
        return np.asarray(picture.convert("RGB"))


@contextlib.contextmanager
def _server(served, result, ended):
    class Handler(http.server.BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def reply(self, status, kind="text/plain", body=b""):
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def do_GET(self):
            self.reply(*((200, *served[self.path]) if self.path in served else (404,)))

        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if "log" in message:
                result.log.append(message["log"])
            elif "png" in message:
                result.pictures[int(message["frame"])] = picture(io.BytesIO(base64.b64decode(message["png"])))
            self.reply(200)
            if "done" in message:
                result.unfinished = None if message["done"] else message["why"]
                ended.set()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@contextlib.contextmanager
def _browser(port, result, ended):
    def watch():
        # WebGL's own complaints never reach the engine's console.
        for line in browser.stderr:
            if complaint := _WEBGL_COMPLAINT.search(line):
                result.log.append("WEBGL: " + complaint[1])
            elif _DRIVER_CRASH.search(line):
                result.log.append(_CRASHED)
                ended.set()
        if not ended.is_set():
            result.unfinished = "the browser exited"
            ended.set()

    # Chromium refuses to start as root with its sandbox on.
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = subprocess.Popen(
            [
                "chromium",
                *sandbox,
                *_BROWSER_FLAGS,
                f"--user-data-dir={profile}",
                f"http://127.0.0.1:{port}/",
            ],
            env=os.environ | {"EGL_PLATFORM": "surfaceless"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            browser.kill()
            browser.wait()
