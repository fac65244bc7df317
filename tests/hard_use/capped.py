"""Runs commands under a cap on memory. It reads them as JSON, and prints each one's errors and CPU time."""

import json
import resource
import sys
import time

from click.testing import CliRunner

from billow.cli import main

MEMORY = 2 << 30
SECONDS = 120

resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
for line in json.load(sys.stdin):
    start = time.process_time()
    result = CliRunner().invoke(main, line, catch_exceptions=False)
    print(json.dumps([result.exit_code, result.stderr, time.process_time() - start]), flush=True)
