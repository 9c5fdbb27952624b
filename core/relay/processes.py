"""What the system knows of another process: how it was started, and where it is. Lean."""

import os
import sys


class Launch:
    """A process's program, arguments and environment, as they were before it changed any."""

    def __init__(self, pid: int) -> None:
        read = from_sysctl(_sysctl_arguments(pid)) if sys.platform == "darwin" else _from_proc(pid)
        self.program, self.arguments, entries = read
        pairs = (entry.partition(b"=") for entry in entries)
        self.environment = {name: value for name, equals, value in pairs if name and equals}


def folder_of(pid: int) -> bytes:
    if sys.platform != "darwin":
        return os.readlink(b"/proc/%d/cwd" % pid)
    import ctypes

    # PROC_PIDVNODEPATHINFO gives two records, each of 152 bytes of facts and then a path.
    found = ctypes.create_string_buffer(2 * (152 + 1024))
    ctypes.CDLL(None).proc_pidinfo(pid, 9, ctypes.c_uint64(0), found, len(found))
    return found.raw[152:].partition(b"\0")[0]


def _from_proc(pid: int) -> tuple[bytes, list[bytes], list[bytes]]:
    with open(f"/proc/{pid}/cmdline", "rb") as words, open(f"/proc/{pid}/environ", "rb") as entries:
        program = os.readlink(b"/proc/%d/exe" % pid)
        return program, words.read().split(b"\0")[:-1], entries.read().split(b"\0")


def from_sysctl(block: bytes) -> tuple[bytes, list[bytes], list[bytes]]:
    """macOS gives a count, the program, padding, the arguments, and the environment up to a gap."""
    count = int.from_bytes(block[:4], sys.byteorder)
    program, _, rest = block[4:].partition(b"\0")
    words = [*rest.lstrip(b"\0").split(b"\0"), b""]
    return program, words[:count], words[count : words.index(b"", count)]


def _sysctl_arguments(pid: int) -> bytes:
    import ctypes

    block = ctypes.create_string_buffer(os.sysconf("SC_ARG_MAX"))
    size = ctypes.c_size_t(len(block))
    name = (ctypes.c_int * 3)(1, 49, pid)  # CTL_KERN, KERN_PROCARGS2
    if ctypes.CDLL(None).sysctl(name, 3, block, ctypes.byref(size), None, ctypes.c_size_t(0)):
        raise OSError(f"the arguments of process {pid} cannot be read")
    return ctypes.string_at(block, size.value)
