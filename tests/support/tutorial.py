"""Follows the tutorial from its own text as a reader would, in the workbench and in a shell."""

import re
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path

from tests.support.bench import LEVEL, PATIENCE, Bench
from tests.support.bundles import copy_sturdy_game, static_host
from tests.support.server import UNDERCROFT, serving

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial.md"
_CELL = r"\d+, \d+"
_LABEL = r"\*\*([^*]+)\*\*"
_PHRASES = {}


def sections():
    """The text of each numbered section, by its number."""
    parts = re.split(r"^## (?:(\d)\. )?.*\n", TUTORIAL.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {int(number): text for number, text in zip(parts[1::2], parts[2::2], strict=True) if number}


def _phrase(pattern):
    """Makes a method the reader's answer to these words. It is given what their groups match."""

    def register(method):
        _PHRASES[re.compile(pattern.replace(" ", r"\s+"), re.IGNORECASE | re.DOTALL)] = method
        return method

    return register


def _instructions(text):
    """Each phrase of the text in order, with its method. A control in bold that no phrase covers is an error."""
    place = 0
    while found := [match for pattern in _PHRASES if (match := pattern.search(text, place))]:
        first = min(found, key=lambda match: match.start())
        assert "**" not in text[place : first.start()], f"Nothing follows this: {text[place : first.start()]}"
        yield _PHRASES[first.re], first.groups()
        place = first.end()
    assert "**" not in text[place:], f"Nothing follows this: {text[place:]}"


def _cells(words):
    return [tuple(map(int, cell.split(","))) for cell in re.findall(r"\d+,\s+\d+", words)]


class Reader(ExitStack):
    """Works in `folder`, and stops the servers that it has started when it is closed."""

    def __init__(self, browser, folder):
        super().__init__()
        self.browser, self.folder = browser, folder
        self.actions = 0
        """The commands, clicks, drags, keys and typed names so far."""
        self.bench = self.game = self.link = self._game_host = None

    def follow(self, *numbers):
        for number in numbers:
            for method, groups in _instructions(sections()[number]):
                method(self, *groups)
                self.actions += 1
                if self.bench:
                    self._await_page()

    def _await_page(self):
        self.bench.page.wait_for_load_state()
        if re.search(r"/(edit/|preview)", self.bench.page.url):
            self.bench.page.wait_for_selector(':is(.live, .stage, .gallery)[aria-busy="false"]', state="attached")
        self.bench.settle()

    @_phrase(r"```sh\n(.*?)```")
    def run(self, block):
        for command in block.splitlines():
            self._run(shlex.split(command))
        self.actions += len(block.splitlines()) - 1

    def _run(self, words):
        match words:
            case [".", ".venv/bin/activate"]:
                pass
            case ["undercroft", "serve", name, "--open"]:
                url = self.enter_context(serving(self.folder / name, command=UNDERCROFT, jobs=1))
                self.bench = self.enter_context(Bench(self.browser, url, self.folder / name))
                self.bench.open("")
            case ["undercroft", *arguments]:
                command = [*UNDERCROFT, *arguments]
                done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
                assert done.returncode == 0, done.stdout + done.stderr
                assert "warning" not in done.stdout + done.stderr
            case ["cp", "-r", "docs/examples/browser", name]:
                copy_sturdy_game(self.folder / name)
            case ["python", "-m", "http.server", "8080", "--bind", "127.0.0.1", "--directory", name]:
                # A save belongs to its address, so a host that is started again must keep its port.
                self._game_host = self._game_host or self.enter_context(static_host(self.folder / name))
            case _:
                raise AssertionError(f"The reader does not know the command {words}.")

    @_phrase(r"```toml\n(.*?)```")
    def add_lines(self, lines):
        self.bench.page.locator("textarea:visible").click()
        self.bench.keys("Control+End")
        self.bench.page.keyboard.insert_text(lines)

    @_phrase(r"choose (\*\*[^*]+\*\*(?:(?:,| and) \*\*[^*]+\*\*)*)")
    def choose(self, words):
        page, labels = self.bench.page, re.findall(_LABEL, words)
        for label in labels:
            controls = page.get_by_role("button", name=label, exact=True)
            for role in ("link", "tab", "menuitem"):
                controls = controls.or_(page.get_by_role(role, name=label, exact=True))
            controls.last.click(timeout=3 * PATIENCE if label == "Accept" else None)
            if label == "Save":
                page.locator(".state").get_by_text("Saved", exact=True).wait_for()
            if label == "Share":
                self.link = self.bench.field("Link").input_value()
            self._await_page()
        self.actions += len(labels) - 1

    @_phrase(r"call it `([\w-]+)`")
    def name(self, file_id):
        self.bench.type("Id", f"{file_id}\n")
        self.bench.page.wait_for_url(re.compile(f"/edit/\\w+/{file_id}"))

    @_phrase(rf"set {_LABEL} to `([^`]+)`")
    def set_field(self, label, value):
        choice = self.bench.page.get_by_role("combobox", name=label, exact=True).and_(self.bench.page.locator("select"))
        choice.or_(self.bench.field(label)).first.wait_for()
        if choice.count():
            choice.select_option(value)
        else:
            self.bench.type(label, value)

    @_phrase(r"type `(\w+)`")
    def type_text(self, text):
        self.bench.page.keyboard.type(text)

    @_phrase(r"press `(\w+)`")
    def press(self, key):
        self.bench.keys(key.lower() if len(key) == 1 else key)

    @_phrase(rf"pick {_LABEL}")
    def pick(self, tile):
        self.bench.pick(tile)

    @_phrase(rf"drag (from {_CELL} to {_CELL})")
    def drag(self, words):
        self.bench.drag(*_cells(words))

    @_phrase(rf"click ({_CELL}(?: and {_CELL})*)")
    def paint(self, words):
        for cell in _cells(words):
            self.bench.drag(cell)
        self.actions += len(_cells(words)) - 1

    @_phrase(r"click a (\w+):")
    def click_thing(self, thing_id):
        [recipe], [seed] = self.bench.query("recipe"), self.bench.query("seed")
        things = self.bench.api("POST", "generate", recipe=recipe, seed=seed)["things"]
        self.bench.drag(next(each["at"] for each in things if each["id"] == thing_id), canvas=LEVEL)

    @_phrase(r"click the node `(\w+)`")
    def click_node(self, node):
        self.bench.page.get_by_role("option", name=f"Node {node}:").click()

    @_phrase(r"click the edge from `(\w+)` to `(\w+)`")
    def click_edge(self, source, target):
        box = self.bench.page.get_by_role("option", name=f"Edge from {source} to {target}").bounding_box()
        self.bench.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    @_phrase(r"choose the room `(\w+)`")
    def choose_room(self, room):
        self.bench.click(f"Room {room}")

    @_phrase(r"open the (\w+) `(\w+)`")
    def open_file(self, noun, file_id):
        self.choose("**Library**")
        self.bench.page.locator(f'a[href$="edit/{noun}s/{file_id}"]').first.click()
        self.bench.page.wait_for_url(re.compile(f"/edit/{noun}s/{file_id}"))

    @_phrase(r"delete it from the menu")
    def delete_file(self):
        self.bench.click("File actions")
        self.bench.page.get_by_role("menuitem", name="Delete").click()
        self.bench.click("Delete")
        self.bench.page.get_by_text("This file has been deleted.").wait_for()

    @_phrase(r"go to <http://127\.0\.0\.1:8080/(.*?)>")
    def open_game(self, query):
        self.game = self.enter_context(Bench(self.browser, self._game_host, None))
        self.game.page.goto(self._game_host + query)

    @_phrase(r"reload the game")
    def reload_game(self):
        self.game.page.reload()
