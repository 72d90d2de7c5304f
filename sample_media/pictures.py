"""The sample show's pictures. Each is a still background, and a foreground that drifts across it."""

import math
import random

from PIL import Image, ImageDraw, ImageOps

WIDTH, HEIGHT = 1280, 720
SCALE = 2  # Drawn large and shrunk, for smooth edges.


class Canvas:
    def __init__(self, sky=None):
        size = (WIDTH * SCALE, HEIGHT * SCALE)
        self.image = Image.new("RGBA", size)
        if sky:
            self.image.paste(ImageOps.colorize(Image.linear_gradient("L").resize(size), *sky))
        self.draw = ImageDraw.Draw(self.image)

    def shape(self, colour, *points):
        self.draw.polygon([(x * SCALE, y * SCALE) for x, y in points], colour)

    def oval(self, colour, x, y, across, down=None):
        down = down or across
        self.draw.ellipse([edge * SCALE for edge in (x - across, y - down, x + across, y + down)], colour)

    def box(self, colour, x, y, width, height, radius=0):
        self.draw.rounded_rectangle([edge * SCALE for edge in (x, y, x + width, y + height)], radius * SCALE, colour)

    def ridge(self, colour, level, height, length, phase=0):
        def top(x):
            return level + height * (math.sin(x / length + phase) + 0.35 * math.sin(2.3 * x / length + 2 * phase))

        self.shape(colour, *((x, top(x)) for x in range(0, WIDTH + 1, 4)), (WIDTH, HEIGHT), (0, HEIGHT))

    def finish(self):
        return self.image.reduce(SCALE)


def clouds(colour="#ffffffb0"):
    canvas = Canvas()
    for x, y, width in ((330, 190, 190), (760, 90, 150), (1000, 230, 120)):
        canvas.box(colour, x, y, width, 34, 17)
        canvas.box(colour, x + width / 4, y - 22, width / 2, 44, 22)
    return canvas


def steam(x, y):
    canvas = Canvas()
    for shift in (-70, 0, 70):
        for step in range(130):
            canvas.oval("#ffffff60", x + shift + 14 * math.sin(step / 16), y - step, 7)
    return canvas


def ship(x, y):
    canvas = Canvas()
    colours = ("#e4572e", "#f3a712", "#29a19c", "#f4f1de")
    for index in range(17):
        row, column = divmod(index, 6)
        canvas.box(colours[(index * 3 + row) % 4], x + 110 + column * 52, y - 28 * (row + 1), 49, 26, 2)
    canvas.box("#ffffff", x + 30, y - 120, 62, 120, 4)
    canvas.box("#1d3557", x + 38, y - 106, 46, 12, 2)
    canvas.shape("#1d3557", (x, y), (x + 490, y), (x + 440, y + 62), (x + 24, y + 62))
    return canvas


def mug(canvas, x, y, wall):
    canvas.oval("#e9d8c3", x, y + 215, 230, 30)
    canvas.oval("#fff8ef", x + 165, y + 85, 70)
    canvas.oval(wall, x + 165, y + 85, 42)
    canvas.box("#fff8ef", x - 150, y, 300, 215, 80)
    canvas.box("#fff8ef", x - 150, y, 300, 100)
    canvas.oval("#e9d8c3", x, y, 150, 28)
    canvas.oval("#4a2613", x, y + 3, 132, 20)


def cup():
    canvas = Canvas(("#7c3a1e", "#7c3a1e"))
    canvas.oval("#c8692f", 680, 390, 290)
    mug(canvas, 660, 340, "#c8692f")
    return canvas, steam(640, 295), 3


def highlands():
    canvas = Canvas(("#3d8fb8", "#ffe9b8"))
    canvas.oval("#fff3c4", 960, 300, 80)
    for index, colour in enumerate(("#8db8a4", "#5d9c74", "#3a7d54", "#24593c")):
        canvas.ridge(colour, 350 + index * 85, 48 - index * 7, 170 + index * 30, index * 1.9)
    for index in range(7):
        x, y = 1230 - index * 52, 470 + index * 16
        canvas.oval("#123524", x, y - 36, 22, 48)
        for across, down in ((-12, 14), (12, 18), (0, 36)):
            canvas.oval("#d6332c", x + across, y + down, 14)
    return canvas, clouds(), 4


def harbour():
    canvas = Canvas(("#2a7fb8", "#d9f1f7"))
    canvas.ridge("#1b87a8", 470, 4, 30)
    canvas.box("#56616e", 900, 450, 380, 270)
    for x in (950, 1130):
        for part in ((x, 220, 14, 230), (x + 70, 220, 14, 230), (x - 110, 210, 220, 16), (x - 80, 220, 3, 90)):
            canvas.box("#e4572e", *part)
        canvas.box("#f3a712", x - 104, 310, 50, 26, 2)
    return canvas, ship(150, 450), 7


def canal():
    canvas = Canvas(("#d9692f", "#ffe8b0"))
    canvas.oval("#fff6dc", 900, 270, 95)
    canvas.ridge("#eeb062", 370, 28, 150)
    canvas.ridge("#dd9648", 420, 16, 120, 2)
    canvas.box("#188f9e", 0, 455, WIDTH, 130)
    canvas.ridge("#c47c35", 575, 8, 190, 1)
    return canvas, ship(80, 455), 20


def town():
    canvas = Canvas(("#4c86c6", "#fde3cf"))
    canvas.ridge("#c5d0e6", 340, 50, 80)
    canvas.shape("#7b5a55", (850, 440), (890, 290), (924, 250), (932, 110), (940, 250), (974, 290), (1014, 440))
    for index in range(9):
        x, y = index * 146 - 10, 400 + index * 37 % 80
        canvas.box(("#e9b872", "#d9785b", "#f2d7b6")[index % 3], x, y, 146, 400)
        canvas.shape("#8f3b28", (x - 6, y), (x + 73, y - 36), (x + 152, y))
        for window in range(9):
            canvas.box("#4b3a3f", x + 20 + window % 3 * 41, y + 30 + window // 3 * 80, 24, 46, 10)
    return canvas, clouds(), 4


def beans():
    canvas = Canvas(("#20130d", "#4a2613"))
    for index, colour in enumerate(("#a9b87a", "#d9b95c", "#b9772f", "#7d431f")):
        x = 265 + index * 250
        canvas.oval(colour, x, 380, 88, 122)
        for step in range(-112, 113):
            canvas.oval("#2c1a10", x + 13 * math.sin(step / 36), 380 + step, 5)
    return canvas, steam(960, 235), 2


def filter_cone():
    canvas = Canvas(("#1f5f5b", "#1f5f5b"))
    canvas.oval("#2f857c", 680, 400, 290)
    mug(canvas, 660, 420, "#2f857c")
    canvas.shape("#f4ead8", (500, 190), (820, 190), (700, 370), (620, 370))
    canvas.shape("#c99a3c", (520, 235), (800, 235), (705, 380), (615, 380))
    canvas.box("#a87c26", 540, 376, 240, 16, 8)
    return canvas, steam(640, 175), 2


def north():
    canvas, chance = Canvas(("#0b1437", "#2a7f83")), random.Random(1)
    for _ in range(70):
        canvas.oval("#ffffff", chance.uniform(0, WIDTH), chance.uniform(0, 380), chance.uniform(0.8, 2))
    canvas.oval("#f6f3dc", 1020, 150, 48)
    canvas.ridge("#a9c4dc", 490, 22, 170)
    for x in (90, 190, 300, 420, 1040, 1160):
        for tier in range(3):
            y, half = 400 + x % 40 + tier * 42, 32 + tier * 12
            canvas.shape("#0e2f3a", (x, y - 60), (x + half, y + 20), (x - half, y + 20))
    canvas.ridge("#e6f0f8", 560, 14, 210, 2)
    canvas.box("#9e2f2a", 680, 460, 200, 110)
    canvas.shape("#ffffff", (660, 464), (780, 385), (900, 464))
    for x in (710, 806):
        canvas.box("#ffd36b", x, 490, 44, 44, 3)
    return canvas, clouds("#ffffff22"), 4


PICTURES = {
    "cup": cup,
    "highlands": highlands,
    "harbour": harbour,
    "canal": canal,
    "town": town,
    "beans": beans,
    "filter": filter_cone,
    "north": north,
}
"""Each gives its background, its foreground, and the foreground's speed in pixels a second."""
