"""A real Redis server on loopback, which keeps nothing on disk."""

import socket
import subprocess


class RedisServer:
    def __init__(self, folder, port=0):
        with socket.create_server(("127.0.0.1", port)) as spare:
            self.port = spare.getsockname()[1]
        self.url = f"redis://:hunter2@127.0.0.1:{self.port}/0"
        self._folder = folder

    def start(self):
        options = [
            "--port",
            str(self.port),
            "--bind",
            "127.0.0.1",
            "--requirepass",
            "hunter2",
            "--save",
            "",
        ]
        self._process = subprocess.Popen(
            ["redis-server", *options], cwd=self._folder, stdout=subprocess.PIPE
        )
        assert any(b"Ready to accept" in line for line in self._process.stdout)

    def close(self):
        self._process.kill()
        self._process.communicate()
