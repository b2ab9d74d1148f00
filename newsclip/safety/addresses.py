"""Which IP addresses are private, and which of those the user has allowed."""

import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any
from urllib.parse import unquote, urlsplit

from newsclip.safety.refusal import Refused
from newsclip.urls import ascii_host, is_hosted_on

Address = IPv4Address | IPv6Address

ALLOW_SETTING = "NEWSCLIP_ALLOW_PRIVATE"

_LOCALHOST = (ip_address("127.0.0.1"), ip_address("::1"))
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Python may call these global. The last is Azure's platform address.
_ALSO_PRIVATE = [*map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16"))]
# No public name ends in these (RFC 6761, 6762 and 8375, and ICANN's reserved names).
_PRIVATE_TLDS = "localhost localdomain local internal intranet lan corp home arpa"


def literal_address(host: str) -> Address | None:
    """Return the address that a host spells, even as 127.1 or 0x7f000001."""
    host = unquote(host).strip("[]").rstrip(".")
    with suppress(ValueError):
        return _unwrapped(ip_address(host.partition("%")[0]))
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))
    return None


def is_private(address: Address) -> bool:
    """True for all but public unicast addresses."""
    address = _unwrapped(address)
    if address in _NAT64:
        return is_private(IPv4Address(address.packed[-4:]))
    if not address.is_global or address.is_multicast:
        return True
    if isinstance(address, IPv4Address):
        return any(address in network for network in _ALSO_PRIVATE)
    return address not in _GLOBAL_UNICAST or address.sixtofour is not None


def _unwrapped(address: Address) -> Address:
    return getattr(address, "ipv4_mapped", None) or address


def host_and_port(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)


class AddressPolicy:
    def __init__(self, allowed: Iterable[str] = ()) -> None:
        self._typed: set[tuple[Address, int]] = set()
        self._networks: list[tuple[Any, int | None]] = []
        self._names: set[tuple[str, int | None]] = set()
        self._allows_all = False
        for entry in allowed:
            self._allow(entry.strip().lower())

    def declare(self, start_url: str) -> None:
        """Allow a typed IP address or localhost, on that port. A name allows none."""
        host, port = host_and_port(start_url)
        self._typed.update((address, port) for address in _spelled_addresses(host))

    def check(self, host: str, port: int, address: Address) -> None:
        """Refuse a connection to `address` for `host`, unless public or allowed."""
        address = _unwrapped(address)
        if not is_private(address) or self._allows_name(host, port):
            return
        if (address, port) in self._typed and address in _spelled_addresses(host):
            return
        ports = {only for network, only in self._networks if address in network}
        if not ports & {None, port}:
            what = "is" if literal_address(host) else f"leads to {address},"
            raise _refusal(host, port, f"{what} a private address")

    def check_unresolved(self, host: str, port: int) -> None:
        """Judge by its form a name that only the proxy can resolve."""
        name = unquote(host).rstrip(".")
        is_local = "." not in name or is_hosted_on(f"//{name}", _PRIVATE_TLDS.split())
        if is_local and not self._allows_name(host, port):
            raise _refusal(host, port, "is a private name")

    def _allows_name(self, host: str, port: int) -> bool:
        name = host.lower().rstrip(".")
        return self._allows_all or bool({(name, None), (name, port)} & self._names)

    def _allow(self, entry: str) -> None:
        if entry in ("", "0", "false", "no"):
            return
        if entry in ("*", "1", "true", "yes"):
            self._allows_all = True
            return
        with suppress(ValueError):
            self._networks.append((ip_network(entry, strict=False), None))
            return
        try:
            parts = urlsplit(entry if "://" in entry else f"//{entry}")
            host, port = ascii_host(parts.hostname or ""), parts.port
            if not host or parts.path.strip("/") or set(host) & set("* "):
                raise ValueError
        except ValueError:
            message = f"{entry!r} is not a host name, address or network"
            raise ValueError(f"{ALLOW_SETTING}: {message}") from None
        self._names.add((host.rstrip("."), port))
        self._networks += [(ip_network(one), port) for one in _spelled_addresses(host)]


def _spelled_addresses(host: str) -> tuple[Address, ...]:
    if host.lower().rstrip(".") == "localhost":
        return _LOCALHOST
    return (address,) if (address := literal_address(host)) else ()


def _refusal(host: str, port: int, what: str) -> Refused:
    place = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    advice = f"to allow it, add it to the setting {ALLOW_SETTING}"
    return Refused("private_address", f"{place} {what}; {advice}")
