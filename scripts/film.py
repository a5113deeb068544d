"""film.py OUT.gif PICTURE...: joins pictures whose names end in their milliseconds."""

import sys
from pathlib import Path

from PIL import Image


def main() -> None:
    paths = [Path(name) for name in sys.argv[2:]]
    pictures = [Image.open(path).convert("RGB") for path in paths]
    # With one palette for all, each picture stores only what has changed.
    width, height = pictures[0].size
    strip = Image.new("RGB", (width, height * len(pictures)))
    for index, picture in enumerate(pictures):
        strip.paste(picture, (0, height * index))
    palette = strip.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    times = [int(path.stem.rsplit("_", 1)[1]) for path in paths]
    first.save(sys.argv[1], save_all=True, append_images=rest, duration=times, loop=0)


if __name__ == "__main__":
    main()
