"""Put the book into a folder, which may also hold other files, such as .git and CNAME."""

import json
import sys
from contextlib import suppress
from hashlib import sha256

MANIFEST = ".naivebow-book.json"  # The checksum of each file that the last build wrote.


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def checksums(content):
    """Of the file as it is, and as it was if git has since given it Windows line endings."""
    return {sha256(each).hexdigest() for each in (content, content.replace(b"\r\n", b"\n"))}


def publish(files, out):
    """A file is replaced or deleted only if it is still what a build wrote."""
    if out.is_file():
        sys.exit(f"error: {out} is a file; name a folder")
    earlier = json.loads((out / MANIFEST).read_bytes()) if (out / MANIFEST).exists() else {}
    wanted = {name: sha256(content).hexdigest() for name, content in files.items()}
    found = {
        name: checksums((out / name).read_bytes())
        for name in sorted({*earlier, *wanted})
        if (out / name).is_file()
    }
    ours = {name for name in found if found[name] & {earlier.get(name), wanted.get(name)}}
    for name in found:
        if name in wanted and name not in ours:
            sys.exit(f"error: the book would replace {out / name}; move it, or name a new folder")
    for name in ours - set(wanted):
        (out / name).unlink()
        with suppress(OSError):  # Its folder has other files.
            (out / name).parent.rmdir()
    for name, content in files.items():
        write(out / name, content)
    write(out / MANIFEST, json.dumps(wanted, indent=0))
