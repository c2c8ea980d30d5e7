"""The size of scaled thumbnails beside the stored ones.

python -m benchmarks.thumbnails FOLDER
"""

import statistics
import sys
from pathlib import Path

from jupyter_nbextract import extract
from jupyter_nbextract.thumbnails.scaling import presented

from .measure import report


def main(folder):
    stored, scaled = [], []
    for file in Path(folder).rglob("*.ipynb"):
        for image in extract(file, image_data=True).images:
            if image.role == "THUMBNAIL" and image.media_type != "image/svg+xml":
                stored.append(image.size / 1000)
                scaled.append(len(presented(image.data, 400, None)[0]) / 1000)
    mean = statistics.mean(scaled)
    figure = f"{mean:.1f} KB, from {statistics.mean(stored):.0f} KB"
    report(f"mean of {len(scaled)} raster thumbnails at 400 px", figure, "15 KB", mean <= 15)


if __name__ == "__main__":
    main(*sys.argv[1:])
