"""A report in a browser, used as a reader uses it."""

import base64
import subprocess
from urllib.parse import urlencode

from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.browsers import load

_A4_CM = (21.0, 29.7)


def address(filters=None, **fields):
    """The part after the #, from the arguments that `spsa.search` takes."""
    pairs = [(f"by.{name}", value) for name, values in (filters or {}).items() for value in values]
    return "#" + urlencode(pairs + [(name, value) for name, value in fields.items() if value])


class Page:
    def __init__(self, driver):
        self.driver = driver

    def load(self, url):
        load(self.driver, url)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait_for(self, condition, *arguments):
        wait = WebDriverWait(self.driver, 60, poll_frequency=0.02)
        wait.until(lambda _: self.run(f"return {condition}", *arguments))

    def wait_until_ready(self):
        self.wait_for("document.body?.dataset.ready")

    def visit(self, filters=None, **fields):
        """Put another view into the address bar."""
        self.run("location.hash = arguments[0]", address(filters, **fields))
        self.wait_for("document.body.dataset.shows === location.hash")

    def back(self):
        left = self.run("const left = location.hash; history.back(); return left")
        self.wait_for("document.body.dataset.shows !== arguments[0]", left)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        element = self.find(selector)
        self.run("arguments[0].scrollIntoView({ block: 'center' })", element)
        element.click()

    def ask(self, query):
        box = self.find("#query")
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(Keys.BACKSPACE, query, Keys.ENTER)

    def each(self, selector, expression):
        """A JavaScript expression of `node`, for each element found, even in a folded list."""
        found = "[...document.querySelectorAll(arguments[0])]"
        return self.run(f"fillFolded(); return {found}.map(node => {expression})", selector)

    def texts(self, selector):
        return self.each(selector, "node.textContent")

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def visible(self, selector):
        """The texts of those elements that a reader can see."""
        found = self.each(selector, "node.checkVisibility() ? node.textContent : null")
        return [text for text in found if text is not None]

    def number(self, selector):
        return int(self.text(selector).split()[0].replace(",", ""))

    def table(self, selector):
        """Each row's cells that have text, by its name."""
        rows = self.each(f"{selector} tbody tr", "[...node.cells].map(cell => cell.textContent)")
        return {name: list(filter(None, cells)) for name, *cells in rows}

    def printed(self):
        """The text that lies on the pages, when they are printed on A4, in single spaces."""
        options = PrintOptions()
        options.page_width, options.page_height = _A4_CM
        options.shrink_to_fit = False
        pdf = base64.b64decode(self.driver.print_page(options))
        text = subprocess.run(["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True)
        return " ".join(text.stdout.decode().split())
