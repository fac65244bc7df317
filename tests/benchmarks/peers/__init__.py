"""Runs the peers. Each returns None where its program is not installed."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def godot_frame(workload, count):
    """Milliseconds, on the faster of its two back ends."""
    if not shutil.which("godot3"):
        return None
    screen = [] if os.getenv("DISPLAY") else ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24"]
    command = [
        *screen,
        "godot3",
        "--audio-driver",
        "Dummy",
        "--fixed-fps",
        "60",
        "--path",
        ".",
        "-s",
        "bench.gd",
    ]
    times = []
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(HERE / "godot3", folder, dirs_exist_ok=True)
        for backend in ("gpu", "cpu"):
            settings = os.environ | {"WORKLOAD": workload, "COUNT": str(count), "BACKEND": backend}
            done = subprocess.run(
                command, cwd=folder, env=settings, capture_output=True, text=True, timeout=600
            )
            times.append(float(re.search(r"frame_ms (\S+)", done.stdout)[1]))
    return min(times)


def quarks(count):
    if not shutil.which("npm"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(HERE / "quarks.mjs", folder)
        install = ["npm", "install", "--prefix", ".", "--silent", "three@0.188", "three.quarks@0.17.1"]
        subprocess.run(install, cwd=folder, check=True)
        done = subprocess.run(["node", "quarks.mjs", str(count)], cwd=folder, check=True, capture_output=True)
    return json.loads(done.stdout.splitlines()[-1])
