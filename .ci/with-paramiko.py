"""Plays through paramiko on the given port: with a password, with a key, and as an old library."""

import sys

import paramiko


def play(**options: object) -> str:
    """Gives all that the server says to one move."""
    client = paramiko.SSHClient()
    client.set_missing_host_key_policy(paramiko.AutoAddPolicy())
    client.connect(
        "127.0.0.1", int(sys.argv[1]), "me", allow_agent=False, look_for_keys=False, auth_timeout=10, **options
    )
    channel = client.get_transport().open_session()
    channel.settimeout(10)
    channel.invoke_shell()
    channel.sendall(b"6d\nquit\n")
    said = channel.makefile().read().decode()
    client.close()
    assert "moves 1" in said, said
    return said


OLD = {"kex": ["curve25519-sha256@libssh.org"], "keys": ["ssh-ed25519"]}
assert "You are guest-" in play(password="anything")
assert "You are guest-" in play(password="", disabled_algorithms=OLD)
assert "Welcome back, by-ecdsa" in play(pkey=paramiko.ECDSAKey.from_private_key_file("ecdsa"))
print("all got in")
