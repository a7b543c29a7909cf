"""Headless Chromium and Firefox through Selenium, cut off from the network, for the report."""

import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver

# The names of each browser's program, and of its driver.
_PROGRAMS = {
    "chromium": (("chromium", "chromium-browser"), ("chromedriver",)),
    "firefox": (("firefox-esr", "firefox"), ("geckodriver",)),
}
BROWSERS = tuple(_PROGRAMS)
_OWN_PROGRAMS = Path(__file__).parents[1] / ".geckodriver" / "bin"  # Where .ci/run installs it.

_CHROMIUM_ARGUMENTS = (
    "--headless",
    "--no-sandbox",  # The sandbox cannot start as root, as in a container.
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "toolkit.telemetry.enabled": False,
}


def _programs(browser: str) -> list[str | None]:
    path = os.pathsep.join([str(_OWN_PROGRAMS), *os.get_exec_path()])
    return [
        next(filter(None, (shutil.which(name, path=path) for name in names)), None)
        for names in _PROGRAMS[browser]
    ]


def is_installed(browser: str) -> bool:
    return all(_programs(browser))


def start_browser(browser: str, scripts: bool = True) -> WebDriver:
    """`get` returns at once, while the page is still loading."""
    if not is_installed(browser):  # Selenium would try to download what is missing.
        raise FileNotFoundError(f"{browser} or its driver is not installed; see .ci/run.")
    program, driver = _programs(browser)
    options = webdriver.ChromeOptions() if browser == "chromium" else webdriver.FirefoxOptions()
    options.binary_location = program
    options.page_load_strategy = "none"
    options.enable_bidi = True
    if browser == "chromium":
        for argument in _CHROMIUM_ARGUMENTS:
            options.add_argument(argument)
        blocked = {"profile.managed_default_content_settings.javascript": 2}
        options.add_experimental_option("prefs", {} if scripts else blocked)
        return webdriver.Chrome(options, webdriver.ChromeService(driver))
    options.add_argument("-headless")
    for name, value in (_FIREFOX_PREFERENCES | {"javascript.enabled": scripts}).items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def set_viewport(driver: WebDriver, width: int, height: int) -> None:
    viewport = {"width": width, "height": height}
    driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=viewport)


def load(driver: WebDriver, url: str) -> None:
    """Load the file anew and in full, even if the present page has the same address."""
    for one in ("about:blank", url):
        context = driver.current_window_handle
        driver.browsing_context.navigate(context=context, url=one, wait="complete")
