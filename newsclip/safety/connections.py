"""Connections that are judged by the address they really reach."""

import socket
from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.error import DNSLookupError
from twisted.internet.interfaces import IResolutionReceiver
from zope.interface import implementer  # type: ignore[import-untyped]

from newsclip.safety.addresses import Address, AddressPolicy, literal_address
from newsclip.safety.refusal import Refused

_MAX_HEADER_BYTES = 262_144  # of one line and of all together, as in Chrome


@implementer(IResolutionReceiver)
class _Resolution:
    def __init__(self) -> None:
        self.done: Deferred[list[Address]] = Deferred()
        self._addresses: list[Address] = []

    def resolutionBegan(self, resolutionInProgress: object) -> None:
        pass

    def addressResolved(self, address: Any) -> None:
        self._addresses.append(ip_address(address.host))

    def resolutionComplete(self) -> None:
        if not self.done.called:
            self.done.callback(self._addresses)


def look_up(host: str, port: int) -> list[Address]:
    """Return a host's addresses, also those in IPv6 that Scrapy omits. It blocks."""
    if address := literal_address(host):
        return [address]
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return [ip_address(info[4][0]) for info in found]


async def _resolve(host: str, port: int) -> list[Address]:
    """Return the addresses that Twisted will try, by its own resolver and cache."""
    from twisted.internet import reactor

    if address := literal_address(host):
        return [address]
    resolution = _Resolution()
    reactor.nameResolver.resolveHostName(resolution, host, port)
    return await resolution.done


class CheckedPool:
    """Stands in for Twisted's connection pool, and checks each new connection.

    Connections to a proxy have no `policy`: only their headers are limited.
    """

    def __init__(self, pool: Any, policy: AddressPolicy | None) -> None:
        self._pool = pool
        self._policy = policy

    def __getattr__(self, name: str) -> Any:
        return getattr(self._pool, name)

    def getConnection(self, key: tuple[Any, ...], endpoint: Any) -> Any:
        if self._policy:
            _scheme, host, port, *_ = key
            endpoint = _CheckedEndpoint(endpoint, self._policy, host.decode(), port)
        return self._pool.getConnection(key, _LimitedEndpoint(endpoint))


@dataclass
class _CheckedEndpoint:
    endpoint: Any
    policy: AddressPolicy
    host: str
    port: int

    def connect(self, factory: Any) -> Deferred[Any]:
        return Deferred.fromCoroutine(self._connect(factory))

    async def _connect(self, factory: Any) -> Any:
        # Looking first spares a private host even a connection attempt.
        if not (addresses := await _resolve(self.host, self.port)):
            raise DNSLookupError(f"no results for hostname lookup: {self.host}")
        for address in addresses:
            self.policy.check(self.host, self.port, address)

        # A name may resolve differently the second time, so the peer decides.
        protocol = await self.endpoint.connect(factory)
        try:
            peer = ip_address(protocol.transport.getPeer().host)
            self.policy.check(self.host, self.port, peer)
        except Refused:
            protocol.transport.abortConnection()
            raise
        return protocol


@dataclass
class _LimitedEndpoint:
    endpoint: Any

    def connect(self, factory: Any) -> Any:
        connecting = self.endpoint.connect(factory)
        return connecting.addCallback(lambda protocol: _HeaderLimit(protocol).protocol)


class _HeaderLimit:
    """Replaces Twisted's limit on one header line with a limit on all of them."""

    def __init__(self, protocol: Any) -> None:
        self.protocol = protocol
        self._send: Callable[[object], Deferred[Any]] = protocol.request
        self._receive: Callable[[bytes], None] = protocol.dataReceived
        self._header_bytes: int | None = None
        protocol.request, protocol.dataReceived = self._request, self._data_received

    def _request(self, request: object) -> Deferred[Any]:
        self._header_bytes = 0
        response = self._send(request)
        if parser := self.protocol._parser:  # a new one for each request
            parser.MAX_LENGTH = _MAX_HEADER_BYTES
        return response.addBoth(self._headers_ended)

    def _data_received(self, data: bytes) -> None:
        self._receive(data)
        if self._header_bytes is not None:
            self._header_bytes += len(data)
            if self._header_bytes > _MAX_HEADER_BYTES:
                self.protocol.transport.abortConnection()

    def _headers_ended(self, result: object) -> object:
        received, self._header_bytes = self._header_bytes or 0, None
        if received > _MAX_HEADER_BYTES:
            message = f"the headers are larger than {_MAX_HEADER_BYTES:,} bytes"
            raise Refused("too_large", message)
        return result
