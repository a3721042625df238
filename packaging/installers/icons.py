"""The app's icon in each system's format, drawn from the one SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from installers.product import ICON

SIZES = (16, 24, 32, 48, 64, 128, 256, 512, 1024)
_LARGEST_ON_WINDOWS = 256


def draw_all(folder: Path) -> None:
    """Write SIZE.png for each size, app.ico and app.icns."""
    folder.mkdir(parents=True, exist_ok=True)
    pictures = [_draw(size, folder / f"{size}.png") for size in SIZES]
    pictures[-1].save(folder / "app.icns", append_images=pictures)
    small = [picture for picture in pictures if picture.width <= _LARGEST_ON_WINDOWS]
    small[-1].save(folder / "app.ico", append_images=small, sizes=[picture.size for picture in small])


def _draw(size: int, target: Path) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(str(target))
    with Image.open(target) as picture:
        return picture.copy()
