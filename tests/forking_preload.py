"""What the server of `forking` does once: it gets a clock, and makes the imports."""

import time
from importlib import import_module


class Clock:
    ahead, real = 0, time.time

    def __call__(self):
        return self.real() + self.ahead


time.time = Clock()
for name in ("cli.harvest", "crawling.process", "spiders", "pipelines.revisions"):
    import_module(f"newsclip.{name}")
