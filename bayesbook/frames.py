"""Runs inside a notebook's kernel during a build, and saves every frame of each `explore`.

It stands outside `bayesbook.site` so that kernels need not import Sphinx, nor Sphinx `bayeslib`.
"""

import itertools
import math
from pathlib import Path
from typing import TYPE_CHECKING

from IPython import get_ipython
from IPython.display import display
from PIL import Image

if TYPE_CHECKING:
    from bayeslib.interactive import Explorer

MOST_FRAMES = 200
DPI = 270  # a figure that fills a 1920 x 1080 slide has a pixel for each of the screen's
MIME_TYPE = "application/vnd.bayesbook.explore+json"


def save_picture(picture: Image.Image, path: Path) -> None:
    picture.save(path, "webp", quality=85, method=1)


def save_frames(explorer: "Explorer", folder: Path) -> None:
    """Save one picture for each setting of the controls, named like ``3-0.webp``."""
    sizes = [len(control.values) for control in explorer.controls.values()]
    if math.prod(sizes) > MOST_FRAMES:
        grid = " x ".join(
            f"{size} {name}" for size, name in zip(sizes, explorer.controls, strict=True)
        )
        raise ValueError(
            f"This figure has {math.prod(sizes)} frames ({grid}), and the book allows "
            f"{MOST_FRAMES}. Give a control fewer values, or fix one and drop its control."
        )
    folder.mkdir(parents=True)
    start = tuple(control.start for control in explorer.controls.values())
    for positions in itertools.product(*map(range, sizes)):
        picture = explorer.still if positions == start else explorer.frame(positions)
        save_picture(picture, folder / f"{'-'.join(map(str, positions))}.webp")


def install(figures: str) -> None:
    """From now on, displaying an `Explorer` saves its frames under `figures` and describes them."""
    from bayeslib import plots
    from bayeslib.interactive import Explorer, Slider

    plots.DPI = DPI
    count = itertools.count(1)

    def publish(explorer: Explorer) -> None:
        name = f"explore-{next(count)}"
        save_frames(explorer, Path(figures, name))
        controls = [
            {"label": c.label, "texts": c.texts, "start": c.start, "slider": isinstance(c, Slider)}
            for c in explorer.controls.values()
        ]
        description = {"name": name, "alt": explorer.alt, "size": explorer.still.size}
        display({MIME_TYPE: {**description, "controls": controls}}, raw=True)

    get_ipython().display_formatter.ipython_display_formatter.for_type(Explorer, publish)
