"""Debian's WordPress, with a database of its own, served by PHP on loopback."""

import getpass
import json
import os
import socket
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from time import sleep

from benchmarks.real_sites.newsroom import Newsroom, Post

_SOFTWARE = Path("/usr/share/wordpress")
_THEMES = ["twentytwentyone", "twentytwentythree", "twentytwentytwo"]
_SCRIPTS = Path(__file__).with_name("php")


class WordPress:
    feed = "/feed/"
    programs = ("php", "mariadbd", "mariadb-install-db")
    files = tuple(_SOFTWARE / "wp-content/themes" / theme for theme in _THEMES)
    packages = ("wordpress", "php-cli", "php-mysql", "php-xml", "mariadb-server")
    packages += tuple(f"wordpress-theme-{theme}" for theme in _THEMES)

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        """The servers run until `stack` closes."""
        self._folder, self._stack = folder, stack
        with socket.create_server(("127.0.0.1", 0)) as spare:
            address = "{}:{}".format(*spare.getsockname())
        self.origin = f"http://{address}"
        self._environment = os.environ | {
            "SITE_SOFTWARE": str(_SOFTWARE),
            "SITE_FOLDER": str(folder),
            "SITE_ORIGIN": self.origin,
        }
        self._log = stack.enter_context((folder / "servers.log").open("w"))
        (folder / "clock").write_text("0")
        (folder / "requests").touch()

        database = ["--no-defaults", f"--datadir={folder}/db"]
        database += [f"--user={getpass.getuser()}", "--innodb-log-file-size=8M"]
        self._run("mariadb-install-db", *database, "--skip-test-db")
        (folder / "db/news").mkdir()
        database += ["--skip-networking", "--skip-grant-tables"]
        database += [f"--socket={folder}/db.sock", "--innodb-flush-log-at-trx-commit=0"]
        self._start((folder / "db.sock").exists, "mariadbd", *database)
        self._run("php", _SCRIPTS / "install.php")
        server = ["-d", "opcache.enable_cli=1", "-S", address, "-t", _SOFTWARE]
        self._start(self._has_announced_itself, "php", *server, _SCRIPTS / "router.php")

    def save(self, newsroom: Newsroom) -> None:
        (self._folder / "clock").write_text(str(newsroom.now))
        posts = [
            vars(post) | {"slug": post.slugs[-1], "content": _blocks(post)}
            for post in newsroom.unsaved
        ]
        order = {"theme": _THEMES[newsroom.theme], "posts": posts}
        self._run("php", _SCRIPTS / "save.php", stdin=json.dumps(order))

    def requests(self) -> list[str]:
        return (self._folder / "requests").read_text().splitlines()

    def page_count(self, post: Post) -> int:
        return len(post.pages)

    def _has_announced_itself(self) -> bool:
        return self.origin in Path(self._log.name).read_text()

    def _run(self, *command: object, stdin: str = "") -> None:
        done = subprocess.run(
            list(map(str, command)),
            input=stdin,
            text=True,
            env=self._environment,
            capture_output=True,
        )
        if done.returncode:
            raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")

    def _start(self, is_ready: Callable[[], bool], *command: object) -> None:
        process = subprocess.Popen(
            list(map(str, command)),
            env=self._environment,
            stdout=self._log,
            stderr=self._log,
        )
        self._stack.enter_context(process)
        self._stack.callback(process.terminate)
        while not is_ready():
            if process.poll() is not None:
                log = Path(self._log.name).read_text()
                raise RuntimeError(f"{command[0]} did not start:\n{log}")
            sleep(0.1)


def _blocks(post: Post) -> str:
    """The post as WordPress's editor would save it."""
    paragraph = "<!-- wp:paragraph -->\n<p>{}</p>\n<!-- /wp:paragraph -->\n\n"
    page_break = "<!-- wp:nextpage -->\n<!--nextpage-->\n<!-- /wp:nextpage -->\n\n"
    return page_break.join("".join(map(paragraph.format, page)) for page in post.pages)
