"""Which addresses lie inward, and which of those the user has opened. Nothing here touches the network."""

import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import (
    IPv4Address,
    IPv4Network,
    IPv6Address,
    IPv6Network,
    ip_address,
    ip_network,
)
from urllib.parse import unquote, urlsplit

from newsclip.safety.refusal import Refused
from newsclip.urls import is_hosted_on

Address = IPv4Address | IPv6Address

ALLOW_SETTING = "NEWSCLIP_ALLOW_PRIVATE"

_LOCALHOST = (ip_address("127.0.0.1"), ip_address("::1"))
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# Inward, though some or all Python releases call them global. The last is Azure's platform address.
_ALSO_INWARD = (
    IPv4Network("192.0.0.0/24"),
    IPv4Network("192.88.99.0/24"),
    IPv4Network("168.63.129.16/32"),
)
# Endings that no public name has (RFC 6761, 6762 and 8375, and those that ICANN holds back).
_PRIVATE_DOMAINS = (
    "localhost",
    "localdomain",
    "local",
    "internal",
    "intranet",
    "lan",
    "corp",
    "home",
    "arpa",
)


def literal_address(host: str) -> Address | None:
    """The address that a host spells, in any way that a resolver or proxy takes: 127.1, 0x7f000001…"""
    host = unquote(host).strip("[]").rstrip(".")
    with suppress(ValueError):
        return _unwrapped(ip_address(host.partition("%")[0]))
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))
    return None


def is_inward(address: Address) -> bool:
    """True for all but public unicast addresses."""
    address = _unwrapped(address)
    if isinstance(address, IPv4Address):
        return (
            not address.is_global
            or address.is_multicast
            or any(address in one for one in _ALSO_INWARD)
        )
    if address in _NAT64:
        return is_inward(IPv4Address(address.packed[-4:]))
    return (
        address not in _GLOBAL_UNICAST
        or not address.is_global
        or address.sixtofour is not None
    )


def _unwrapped(address: Address) -> Address:
    return (
        (address.ipv4_mapped or address)
        if isinstance(address, IPv6Address)
        else address
    )


def host_and_port(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)


class Reach:
    def __init__(self, allowed: Iterable[str] = ()) -> None:
        self._typed: set[tuple[Address, int]] = set()
        self._networks: list[tuple[IPv4Network | IPv6Network, int | None]] = []
        self._names: set[tuple[str, int | None]] = set()
        self._allows_all = False
        for entry in allowed:
            self._allow(entry.strip().lower())

    def declare(self, start_url: str) -> None:
        """A typed literal address, or localhost, opens that address and port. A typed name opens nothing."""
        host, port = host_and_port(start_url)
        self._typed.update((address, port) for address in _spelled_addresses(host))

    def check(self, host: str, port: int, address: Address) -> None:
        """Refuse a connection to `address` made for `host`, unless it is public or was opened."""
        address = _unwrapped(address)
        if not is_inward(address) or self._allows_name(host, port):
            return
        if (address, port) in self._typed and address in _spelled_addresses(host):
            return
        if not any(
            address in network and only in (None, port)
            for network, only in self._networks
        ):
            what = "is" if literal_address(host) else f"leads to {address},"
            raise _refusal(host, port, f"{what} a private address")

    def check_unresolved(self, host: str, port: int) -> None:
        """For a name that only the proxy can resolve, its form is all there is to judge."""
        name = unquote(host).rstrip(".")
        is_private = "." not in name or is_hosted_on(f"//{name}", _PRIVATE_DOMAINS)
        if is_private and not self._allows_name(host, port):
            raise _refusal(host, port, "is a private name")

    def _allows_name(self, host: str, port: int) -> bool:
        name = host.lower().rstrip(".")
        return (
            self._allows_all
            or (name, None) in self._names
            or (name, port) in self._names
        )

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
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port
            if not host or parts.path.strip("/") or set(host) & set("* "):
                raise ValueError
        except ValueError:
            raise ValueError(
                f"{ALLOW_SETTING}: {entry!r} is not a host name, address or network"
            ) from None
        self._names.add((host.rstrip("."), port))
        self._networks.extend(
            (ip_network(address), port) for address in _spelled_addresses(host)
        )


def _spelled_addresses(host: str) -> tuple[Address, ...]:
    if host.lower().rstrip(".") == "localhost":
        return _LOCALHOST
    return (address,) if (address := literal_address(host)) else ()


def _refusal(host: str, port: int, what: str) -> Refused:
    place = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    return Refused(
        "private_address",
        f"{place} {what}; to allow it, add it to the setting {ALLOW_SETTING}",
    )
