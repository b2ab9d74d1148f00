"""The rules alone. No test here makes a request."""

from ipaddress import IPv4Address, ip_address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip.safety import Refused
from newsclip.safety.addresses import AddressPolicy, is_private, literal_address

PRIVATE = """
    127.0.0.1 127.255.0.9 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254
    100.64.0.1 100.100.100.200 192.0.0.192 168.63.129.16 198.18.0.1 224.0.0.1 255.255.255.255
    :: ::1 fe80::1 fc00::1 fd00:ec2::254 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1
"""
PUBLIC = "93.184.216.34 172.32.0.1 2606:2800:220:1::1 ::ffff:93.184.216.34 64:ff9b::93.184.216.34"


def admits(reach, host, port, address):
    try:
        reach.check(host, port, ip_address(address))
    except Refused:
        return False
    return True


@pytest.mark.parametrize("address", PRIVATE.split() + PUBLIC.split())
def test_classification(address):
    assert is_private(ip_address(address)) == (address in PRIVATE.split())


@settings(derandomize=True)
@given(st.ip_addresses(v=4))
def test_every_spelling_of_an_address_is_that_address(address):
    number, (a, b, c, d) = int(address), address.packed
    spellings = [
        f"{address}.", str(number), hex(number), f"0{a:o}.0x{b:x}.{c}.{d}", f"{a}.{number & 0xFFFFFF}",
        f"[::ffff:{address}]", f"%3{str(address)[0]}{str(address)[1:]}",
    ]  # fmt: skip
    assert {literal_address(host) for host in spellings} == {address}


@pytest.mark.parametrize(
    "host", ["news.example", "1.2.3.4.example", "cafe", "", "a\0b", "ü"]
)
def test_names_are_not_addresses(host):
    assert literal_address(host) is None


def test_a_typed_address_opens_that_address_and_port_only():
    reach = AddressPolicy()
    reach.declare("http://10.0.0.5:8080/news")
    assert admits(reach, "10.0.0.5", 8080, "10.0.0.5")
    assert not admits(reach, "10.0.0.5", 80, "10.0.0.5")
    assert not admits(reach, "10.0.0.6", 8080, "10.0.0.6")
    assert not admits(reach, "news.example", 8080, "10.0.0.5")


def test_typed_localhost_opens_both_loopback_addresses_and_a_typed_name_nothing():
    reach = AddressPolicy()
    reach.declare("https://localhost/")
    reach.declare("https://news.example/")
    assert admits(reach, "localhost", 443, "::1")
    assert admits(reach, "127.0.0.1", 443, "127.0.0.1")
    assert not admits(reach, "localhost", 443, "10.0.0.5")
    assert not admits(reach, "news.example", 443, "127.0.0.1")


@pytest.mark.parametrize(
    ("entry", "admitted"),
    [
        *(
            (one, True)
            for one in [
                "Wiki.Example",
                "wiki.example:80",
                "http://wiki.example/",
                "10.0.0.5",
            ]
        ),
        *((one, True) for one in ["10.0.0.0/8", " 10.0.0.5:80", "*", "True"]),
        *(
            (one, False)
            for one in [
                "example",
                "wiki.example:81",
                "10.0.0.5:81",
                "10.1.0.0/16",
                "False",
                "",
            ]
        ),
    ],
)
def test_the_allow_setting(entry, admitted):
    assert (
        admits(AddressPolicy([entry]), "wiki.example", 80, IPv4Address("10.0.0.5"))
        == admitted
    )


@pytest.mark.parametrize("entry", ["10.0.0.0/99", "*.example", "wiki:port"])
def test_a_mistake_in_the_allow_setting_is_named(entry):
    with pytest.raises(ValueError, match="NEWSCLIP_ALLOW_PRIVATE"):
        AddressPolicy([entry])


@pytest.mark.parametrize(
    "host", ["wiki", "printer.local", "db.internal.", "app.localhost"]
)
def test_private_names_are_not_left_to_the_proxy(host):
    with pytest.raises(Refused):
        AddressPolicy().check_unresolved(host, 80)
    AddressPolicy([host]).check_unresolved(host, 80)
