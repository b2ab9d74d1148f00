"""Finding Chromium, and starting it without a network of its own."""

import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from newsclip.discovery.sites import SitesError

_SETTING = "NEWSCLIP_CHROMIUM"
_NAMES = "chromium chromium-browser google-chrome google-chrome-stable chrome".split()
_ARGUMENTS = (
    # What Playwright does not hand to us, such as a WebSocket, has nowhere to go:
    # all must pass a proxy, and no name resolves, not even the proxy's.
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=512",  # megabytes for one page's scripts
)


def find_chromium(settings: BaseSettings) -> str:
    """Return its path, or raise `SitesError` with what to install."""
    own = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS").get("executable_path")
    typed = settings.get(_SETTING) or own
    names = [str(Path(typed).expanduser())] if typed else _NAMES
    path = next(filter(None, map(shutil.which, names)), None)
    lacking = []
    if not find_spec("scrapy_playwright"):
        lacking.append("scrapy-playwright: pip install 'newsclip[browser]'")
    if not path:
        place = f"{typed} is no program" if typed else "none is on PATH"
        lacking.append(
            f"Chromium, and {place}: install it, as with apt install chromium, "
            f"or give its path with -s {_SETTING}=PATH"
        )
    if lacking or not path:
        raise SitesError("\n".join(f"browser = true needs {one}" for one in lacking))
    return path


def launch_options(settings: BaseSettings) -> dict[str, Any]:
    own = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    return own | {
        "executable_path": find_chromium(settings),
        "args": [*own.get("args", ()), *_ARGUMENTS],
        "ignore_default_args": ["--disable-popup-blocking"],
        # Ctrl-C is the harvest's to handle, which lets pages in progress finish.
        "handle_sigint": False,
    }
