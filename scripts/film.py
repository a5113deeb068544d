"""film.py OUT.gif PICTURE...: joins pictures whose names end in their milliseconds."""

import sys
from pathlib import Path

from PIL import Image


def main() -> None:
    paths = [Path(name) for name in sys.argv[2:]]
    first, *rest = (Image.open(path).convert("RGB").quantize(255) for path in paths)
    times = [int(path.stem.rsplit("_", 1)[1]) for path in paths]
    first.save(sys.argv[1], save_all=True, append_images=rest, duration=times, loop=0)


if __name__ == "__main__":
    main()
