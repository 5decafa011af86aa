import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
import tomli_w
from hemicycle.settings import resolve_settings
from small import QUICK


class Processes(ExitStack):
    """Starts commands from the environment that runs the tests, and at the end kills whatever they left."""

    bin = Path(sys.executable).parent

    def start(self, *command, env=None, **options):
        known = {"PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}", "SPARK_LOCAL_IP": "127.0.0.1"}
        process = subprocess.Popen(list(map(str, command)), env=os.environ | known | (env or {}), text=True, **options)
        self.callback(self.kill, process)
        return process

    def run(self, *command, code=0, **options):
        process = self.start(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
        output = process.communicate(timeout=600)[0]
        assert process.returncode == code, output[-4000:]
        return output

    def kill(self, process):
        """SIGKILL for it and all its descendants."""
        if process.poll() is None:
            for each in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
            process.wait()

    def free_port(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            return server.getsockname()[1]

    def wait_until(self, condition, seconds=180):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.fixture
def processes():
    with Processes() as started:
        yield started


@pytest.fixture
def record(tmp_path, speeches):
    """A folder with two years in early.csv, two more in late.csv, and quick settings in quick.toml."""
    speeches[:432].to_csv(tmp_path / "early.csv")
    speeches[432:].to_csv(tmp_path / "late.csv")
    settings = resolve_settings(values=QUICK | {"windows.length": "quarter", "windows.k": [6, 9], "dynamic.k": 10})
    (tmp_path / "quick.toml").write_text(tomli_w.dumps(settings.model_dump(mode="json", exclude_none=True)))
    return tmp_path
