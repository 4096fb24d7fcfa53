"""The page as a test uses it. What a cell shows is read from the pixels of the canvas."""

from playwright.sync_api import expect

import gridproof

expect.set_options(timeout=30_000)

VIEW = ".view:not([hidden])"
INSIDE, EDGE = (0.3, 0.17), (0.12, 0.06)  # places in a cell: clear of all shapes; on every frame

_PIXELS = """async (canvas, [cells, [across, down]]) => {
  await new Promise(requestAnimationFrame);
  const [x, y, side] = canvas.dataset.view.split(",").map(Number);
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return cells.map(([row, column]) => {
    const [left, top] = [Math.round(x) + Math.round(column * side), Math.round(y) + Math.round(row * side)];
    const at = 4 * ((top + Math.floor(down * side)) * width + left + Math.floor(across * side));
    return "#" + [...data.slice(at, at + 3)].map((value) => value.toString(16).padStart(2, "0")).join("");
  });
}"""


def link_of(position):
    return gridproof.dumps(position, "link").strip()


class Tab:
    def __init__(self, page):
        self.page = page
        self.canvas = page.locator(f"{VIEW} .frame canvas")

    def __getitem__(self, part):
        return self.page.locator(f"{VIEW} [data-part={part}]")

    def settled(self):
        self.page.wait_for_selector(f"{VIEW}[aria-busy=false]")
        return self

    def says(self, text, part="summary"):
        expect(self[part]).to_contain_text(text)
        expect(self[part]).to_be_visible()

    def button(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def set_up(self, **settings):
        """Change settings of Play, which a small screen keeps folded away."""
        folded = self["unfold"].is_visible()
        if folded:
            self["unfold"].click()
        for name, value in settings.items():
            field = self[name.replace("_", "-")]
            if isinstance(value, bool):
                field.set_checked(value)
            elif isinstance(value, int):
                field.fill(str(value))
            else:
                field.select_option(value)
        self.button("New game")
        return self.settled()

    def choose(self, menu, entry):
        self[menu].locator("summary").click()
        self.button(entry)

    def keys(self, *keys):
        self.canvas.focus()
        for key in keys:
            self.page.keyboard.press(key)
        return self.settled()

    def view(self):
        """Where the board's corner is on the canvas, and the side of a cell."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        return tuple(map(float, self.canvas.get_attribute("data-view").split(",")))

    def place(self, cell):
        (x, y, side), box = self.view(), self.canvas.bounding_box()
        return box["x"] + x + (cell[1] + 0.5) * side, box["y"] + y + (cell[0] + 0.5) * side

    def click(self, cell, **options):
        self.page.mouse.click(*self.place(cell), **options)
        return self.settled()

    def tap(self, cell):
        """By finger where there is one."""
        if not self.page.evaluate("navigator.maxTouchPoints"):
            return self.click(cell)
        self.page.touchscreen.tap(*self.place(cell))
        return self.settled()

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end)
        self.page.mouse.up()
        return self.settled()

    def touch(self, *moments):
        """Each moment is the places of all the fingers that are down, or else a pause in ms."""
        session, down = self.page.context.new_cdp_session(self.page), 0
        for moment in (*moments, []):
            if isinstance(moment, int):
                self.page.wait_for_timeout(moment)
                continue
            kind = "touchStart" if len(moment) > down else "touchMove" if moment else "touchEnd"
            points, down = [{"x": x, "y": y, "id": at} for at, (x, y) in enumerate(moment)], len(moment)
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        return self.settled()

    def colours(self, cells, where=INSIDE):
        return self.canvas.evaluate(_PIXELS, [list(map(list, cells)), list(where)])

    def shows(self, painter, height, width):
        """Every cell has the colour that the engine's own pictures give it."""
        cells = [(row, column) for row in range(height) for column in range(width)]
        assert self.colours(cells) == [painter(cell).fill for cell in cells]

    def framed(self, look, height, width):
        cells = [(row, column) for row in range(height) for column in range(width)]
        colours = self.colours(cells, EDGE)
        return [cell for cell, colour in zip(cells, colours, strict=True) if colour == look.shapes[0].colour]

    def download(self, entry):
        with self.page.expect_download() as download:
            self.choose("download", entry)
        return download.value.path()

    def position(self):
        return gridproof.load(self.download("Position as text"))

    def send(self, kind, text=None, files=(), part=None):
        """Paste or drop a text, or files given as names and bytes, on the page or on a part of it."""
        (self[part] if part else self.page.locator("body")).evaluate(
            """(target, [kind, text, files]) => {
              const data = new DataTransfer();
              if (text) data.setData("text/plain", text);
              for (const [name, bytes] of files) data.items.add(new File([new Uint8Array(bytes)], name));
              const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
              target.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
            }""",
            [kind, text, [[name, list(content)] for name, content in files]],
        )
