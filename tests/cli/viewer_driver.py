"""Works the viewer's page as a reader would, and looks at its pixels."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

expect.set_options(timeout=60_000)

# Each takes red, green and blue, and holds in light and in shade.
HUES = {
    "orange": lambda r, g, b: (r > 1.25 * g) & (g > 1.6 * b),
    "blue": lambda r, g, b: (b > 1.25 * g) & (g > 1.4 * r),
    "red": lambda r, g, b: (r > 2.5 * g) & (r > 2.5 * b),
    "pink": lambda r, g, b: (r > 1.2 * b) & (b > 2 * g),
}
KEY_ROWS = 110  # The legend, at the top, has the bodies' colours too.


class Driver:
    def __init__(self, page):
        self.page = page
        self.faults = []
        self.requests = []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self.note)
        page.on("request", lambda request: self.requests.append(request.url))

    def note(self, message):
        # WebGL reports a wrong call as a warning.
        if message.type == "error" or "INVALID_" in message.text:
            self.faults.append(message.text)

    def open(self, address):
        self.page.goto(address)
        expect(self.page.locator("#state:not(:empty), #problem:not(:empty)")).to_have_count(1)
        assert self.text("#problem") == ""
        self.settle()

    def settle(self, frame=None):
        scene = self.page.locator("#scene")
        if frame is not None:
            expect(scene).to_have_attribute("data-frame", str(frame))
        expect(scene).to_have_attribute("aria-busy", "false")

    def press(self, key, frame=None):
        self.page.keyboard.press(key)
        self.settle(frame)

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def legend(self):
        self.settle()
        return self.page.locator("#legend").get_attribute("aria-label")

    def click_along(self, selector, share):
        element = self.page.locator(selector)
        box = element.bounding_box()
        element.click(position={"x": share * box["width"], "y": box["height"] / 2})

    def pixels(self, selector="#scene"):
        self.settle()
        picture = self.page.screenshot(clip=self.page.locator(selector).bounding_box())
        return np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), dtype=float)

    def find(self, hue, selector="#scene"):
        """The column and row of each pixel of that hue."""
        found = HUES[hue](*self.pixels(selector).transpose(2, 0, 1))
        if selector == "#scene":
            found[:KEY_ROWS] = found[-80:, :90] = False  # The axes are in the corner.
        return np.argwhere(found)[:, ::-1]

    def click_on(self, hue):
        x, y = np.median(self.find(hue), axis=0)
        self.page.locator("#scene").click(position={"x": x, "y": y})

    def fact(self, title):
        cells = self.page.locator("#facts div", has_text=title).locator("dd")
        expect(cells.first).to_be_attached()
        return cells.all_text_contents()

    def numbers(self, title):
        return [float(cell) for cell in self.fact(title)]
