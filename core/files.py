"""Reading, whole-or-nothing writing and locking."""

import errno
import fcntl
import os
import stat
import time
import zlib

from . import paths
from .errors import LearnError

TEMPORARY_PREFIX = ".learn-tui-tmp-"
# NFS locks only what is open for writing, which a folder cannot be; some servers lock nothing.
_LOCK_REFUSALS = (errno.EBADF, errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


def read_text(path: str | os.PathLike[str], limit: int) -> str:
    """A UTF-8 file of at most `limit` bytes, without its BOM and with `\\n` line ends."""
    text = read_bytes(path, limit).decode().removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_exactly(path: str | os.PathLike[str], limit: int) -> str:
    """As `read_text`, but with nothing changed: for a file that is to be written back."""
    return read_bytes(path, limit).decode()


def read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    with open(path, "rb", buffering=0, opener=_open_without_waiting) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise LearnError("not a regular file")
        if status.st_size > limit:
            raise LearnError(f"larger than the limit of {limit / 2**20:g} MB")
        return file.readall()


def _open_without_waiting(path: str | os.PathLike[str], flags: int) -> int:
    """Or a named pipe under a file's name would hang the open."""
    return os.open(path, flags | os.O_NONBLOCK)


def make_folder(folder: str | os.PathLike[str], *, private: bool = True) -> None:
    os.makedirs(folder, mode=0o700 if private else 0o777, exist_ok=True)


def write_atomic(
    path: str | os.PathLike[str], text: str | bytes, *, private: bool = True, durable: bool = True
) -> None:
    """Replace `path`, so that a kill or a full disk leaves the old file whole.

    A file that exists keeps its mode. `durable=False` skips the wait for the disk, for bulk
    writes that can be made again.
    """
    if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
        raise LearnError(f"{os.fspath(path)} is a device or a pipe; name a file instead")
    folder = os.path.dirname(os.path.abspath(path))
    make_folder(folder, private=private)
    temporary = os.path.join(folder, TEMPORARY_PREFIX + os.urandom(8).hex())
    try:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        with open(os.open(temporary, flags, 0o600 if private else 0o666), "wb") as file:
            if os.path.exists(path):
                os.fchmod(file.fileno(), stat.S_IMODE(os.stat(path).st_mode))
            file.write(text.encode() if isinstance(text, str) else text)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        os.replace(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        if os.path.exists(temporary):
            os.unlink(temporary)


class LockBusyError(LearnError):
    code = "locked"


class Lock:
    """An exclusive lock on an existing folder or file, which ends with its process.

    Locking a folder leaves no lock file in a store that git tracks. Where the file system refuses,
    as NFS does, a file in the state folder is locked in its place.
    """

    def __init__(self, path: str | os.PathLike[str], wait: float = 30.0) -> None:
        self._path = path
        self._wait = wait

    def __enter__(self) -> None:
        descriptor = self._take(_open_without_waiting(self._path, os.O_RDONLY))
        if descriptor is None:
            descriptor = self._take(self._open_stand_in())
        if descriptor is None:
            raise LearnError(
                f"files in {paths.state_dir()} cannot be locked; "
                "set XDG_STATE_HOME and XDG_CACHE_HOME to folders on a local disk"
            )
        self._descriptor = descriptor

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)

    def _take(self, descriptor: int) -> int | None:
        """The descriptor, locked; or None, having closed it, if it can hold no lock."""
        deadline = time.monotonic() + self._wait
        try:
            while not _try_lock(descriptor):
                if time.monotonic() >= deadline:
                    raise LockBusyError(f"{self._path} is locked by another process")
                time.sleep(0.01)
        except BaseException as error:
            os.close(descriptor)
            if isinstance(error, OSError) and error.errno in _LOCK_REFUSALS:
                return None
            raise
        return descriptor

    def _open_stand_in(self) -> int:
        make_folder(paths.state_dir())
        make_folder(folder := os.path.join(paths.state_dir(), "locks"))
        name = f"{zlib.crc32(os.fsencode(os.path.realpath(self._path))):08x}"
        return os.open(os.path.join(folder, name), os.O_RDWR | os.O_CREAT, 0o600)


def is_on_nfs(file: str) -> bool:
    """Told by how it locks, which needs no table of mounts."""
    with open(file, "rb") as opened:
        try:
            _try_lock(opened.fileno())
        except OSError as error:
            return error.errno in _LOCK_REFUSALS
    return False


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
