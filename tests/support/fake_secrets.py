"""Secrets made at run time, so that the repository holds no text shaped like one."""

import base64
import json
import random
import string

_chance = random.Random(7)
ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


def noise(length, alphabet=ALNUM):
    return alphabet[0] + alphabet[-1] + "".join(_chance.choices(alphabet, k=length - 2))


def password():
    return noise(14)


def github_token():
    return "gh" + "p_" + noise(36)


def provider_tokens():
    capitals = string.ascii_uppercase + string.digits
    shapes = [
        *((f"gh{kind}_", noise(36)) for kind in "pousr"),
        ("github_" + "pat_", noise(22) + "_" + noise(59)),
        *((f"gl{kind}-", noise(20)) for kind in ("pat", "dt", "rt")),
        ("AK" + "IA", noise(16, capitals)),
        ("AS" + "IA", noise(16, capitals)),
        ("AI" + "za", noise(35)),
        ("sk-" + "ant-api03-", noise(60) + "-_" + noise(33)),
        ("sk-" + "proj-", noise(124)),
        ("sk-", noise(48)),
        ("xo" + "xb-", f"{noise(13, string.digits)}-{noise(13, string.digits)}-{noise(24)}"),
        ("sk_" + "live_", noise(24)),
        ("rk_" + "test_", noise(99)),
        ("np" + "m_", noise(36)),
        ("py" + "pi-", noise(80)),
        ("h" + "f_", noise(34)),
        ("hv" + "s.", noise(95)),
        ("dop" + "_v1_", noise(64, HEX)),
        ("da" + "pi", noise(32, HEX)),
        ("pu" + "l-", noise(40, HEX)),
        ("S" + "G.", noise(22) + "." + noise(43)),
        ("shp" + "at_", noise(32, HEX)),
        ("lin_" + "api_", noise(40)),
        ("AGE-SECRET-" + "KEY-1", noise(58, capitals)),
    ]
    return [prefix + rest for prefix, rest in shapes]


def jwt():
    parts = (json.dumps(part).encode() for part in ({"alg": "HS256"}, {"sub": noise(8)}))
    return ".".join([*(base64.urlsafe_b64encode(p).decode().rstrip("=") for p in parts), noise(43)])


def private_key(lines=6):
    label = "RSA PRIVATE " + "KEY"
    body = [noise(64) for _ in range(lines)]
    return "\n".join([f"-----BEGIN {label}-----", *body, f"-----END {label}-----"])
