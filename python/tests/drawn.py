"""Generated images whose labels are known."""

import csv

import numpy as np
from PIL import Image, ImageDraw

SIZE = (128, 96)
OUTLINE = np.array([[-38, 0], [-14, -20], [18, -14], [40, -22], [30, 2], [38, 20], [-6, 18]])
LANDMARKS = ["root", "crest", "notch", "tip", "waist"]


def specimen(seed):
    """A red shape on blue, its mask, and the corners that are its landmarks."""
    rng = np.random.default_rng(seed)
    corners = (OUTLINE + rng.normal(0, 0.8, OUTLINE.shape)) * rng.uniform(0.9, 1.1) + rng.uniform((55, 40), (73, 56))
    corners = corners.round(1)
    shape = Image.new("L", (4 * SIZE[0], 4 * SIZE[1]))
    ImageDraw.Draw(shape).polygon([tuple(4 * corner) for corner in corners], fill=255)
    share = np.asarray(shape.reduce(4))[..., None] / 255
    pixels = share * (220, 50, 40) + (1 - share) * (40, 130, 200) + rng.normal(0, 5, (*SIZE[::-1], 3))
    return pixels.clip(0, 255).astype(np.uint8), share[..., 0] > 0.5, corners[: len(LANDMARKS)]


def save(pixels, file):
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(file)
    return file


def write_wings(folder, numbers, first_seed=0, is_labelled=True):
    rows = [["image", "label", "point", "x", "y"]]
    for number in numbers:
        image, _, points = specimen(first_seed + number)
        save(image, folder / f"{number}.png")
        rows += [[f"{number}.png", "wing", name, *point] for name, point in zip(LANDMARKS, points, strict=True)]
    if is_labelled:
        with (folder / "points.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)


def write_fish(folder, numbers):
    for number in numbers:
        image, mask, _ = specimen(number)
        save(image, folder / f"images/{number}.png")
        save(mask, folder / f"masks/{number}.png")


def sheet(seed):
    """Three crosses in rings, in ink, and their boxes."""
    rng = np.random.default_rng(seed)
    image = Image.new("L", (240, 90), 255)
    draw = ImageDraw.Draw(image)
    corners = [(10 + 75 * at + int(rng.integers(15)), 10 + int(rng.integers(25))) for at in range(3)]
    boxes = [(x, y, x + 40, y + 40) for x, y in corners]
    for left, top, right, bottom in boxes:
        draw.ellipse((left, top, right - 1, bottom - 1), outline=0, width=3)
        draw.line([(left + 8, top + 8), (right - 8, bottom - 8), (left + 8, bottom - 8)], fill=0, width=3)
    return np.asarray(image), np.array(boxes)


def landscape(seed):
    """Sky over grass, and the number of each pixel's class."""
    rng = np.random.default_rng(seed)
    classes = (np.arange(48)[:, None] > rng.integers(14, 34) + np.arange(64) // 8).astype(np.uint8)
    pixels = np.array([[120, 170, 240], [60, 140, 50]])[classes] + rng.normal(0, 6, (48, 64, 3))
    return pixels.clip(0, 255).astype(np.uint8), classes


def bits(count, seed=0, columns=70):
    """Rows around three templates, the template of each, and those."""
    templates = np.random.default_rng(0).random((3, columns)) < 0.5
    rng = np.random.default_rng(seed + 1)
    sources = rng.choice(3, count, p=[0.5, 0.3, 0.2])
    return templates[sources] ^ (rng.random((count, columns)) < 0.1), sources, templates
