import csv
import time
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.stats import mannwhitneyu
from selenium import webdriver
from selenium.webdriver.support.select import Select


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    for argument in ["--headless", "--no-sandbox", "--window-size=1300,1100"]:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService("/usr/bin/chromedriver")) as driver:
        yield driver


class Page:
    def __init__(self, driver, file):
        self.driver = driver
        driver.get(file.as_uri())

    def __getitem__(self, selector):
        return self.driver.find_element("css selector", selector)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def point_at(self, across, up):
        """At these shares of the map's frame."""
        frame = self["#map .frame"]
        x, y = (across - 0.5) * frame.rect["width"], (0.5 - up) * frame.rect["height"]
        return webdriver.ActionChains(self.driver, duration=0).move_to_element_with_offset(
            frame, x, y
        )

    def table(self, selector):
        return [
            [cell.text for cell in row.find_elements("css selector", "td")]
            for row in self.all(f"{selector} tr")[1:]
        ]


@pytest.fixture
def open_page(chromium):
    yield lambda file: Page(chromium, file)
    assert chromium.get_log("browser") == []


def test_a_cell_shows_its_elite(ecotope, tmp_path, open_page):
    ecotope("run", "arm.json", "--out=run", "--runs=2")
    archive = dict(np.load(tmp_path / "run/archive.npz"))
    page = open_page(tmp_path / "run/report.html")
    Select(page["#run"]).select_by_index(1)
    row = np.flatnonzero(archive["run"] == 1)[17]
    across, up = divmod(archive["index"][row], 30)
    page.point_at((across + 0.5) / 20, (up + 0.5) / 30).click().perform()
    assert (
        f"index {archive['index'][row]}\nobjective: {archive['objective'][row]:.6g}"
        in page["#tip"].text
    )
    genes = page["#genes"].get_property("textContent").split(",")
    assert list(map(float, genes)) == pytest.approx(archive["solution"][row], rel=1e-6)
    assert page["#replay"].is_displayed()


@pytest.mark.parametrize(
    ("example", "evaluations", "shown"),
    [
        ("kheperax", 5000, "#replay"),
        ("arm_cvt", 5000, "#replay"),
        ("hard_maze_novelty", 2000, "#replay"),
        ("hexapod", 1, "#replay"),
        ("hexapod_adapt", 3, "#replay"),
        ("soft_robot", 1, "#replay"),
        ("cellular_automaton", 1, "#replay"),
        ("formula_map", 5000, "#formula"),
        ("nsga2", 5000, "#genes"),
        ("cma_es", 1, "#genes"),
        ("dynamic_ego", 60, "#belief svg"),
    ],
)
def test_every_view_draws(ecotope, tmp_path, open_page, example, evaluations, shown):
    ecotope(
        "run",
        ecotope.root / f"examples/{example}.json",
        "--out=run",
        f"--set=stop.evaluations={evaluations}",
    )
    page = open_page(tmp_path / "run/report.html")
    ring = page["#map .ring"]
    webdriver.ActionChains(page.driver, duration=0).move_to_element(ring).click().perform()
    assert "objective" in page["#tip"].text
    assert page[shown].is_displayed()
    assert page.all("#curves .curve")


def test_a_large_archive_is_sampled(ecotope, tmp_path, open_page):
    changes = ["algorithm.archive.dims=[1000,1000]", "stop.evaluations=3e6", "runs=2"]
    ecotope("run", "arm.json", "--out=run", *(f"--set={change}" for change in changes))
    assert (tmp_path / "run/report.html").stat().st_size < 10e6
    assert "elites: one for each pixel" in open_page(tmp_path / "run/report.html")["#map-note"].text


def test_names_stay_text_and_the_page_can_be_made_again(ecotope, tmp_path, open_page):
    name = "<!--<script>&<img src=x>"
    ecotope("run", "arm.json", "--out", name)
    file = tmp_path / name / "report.html"
    text = file.read_text()
    file.unlink()
    ecotope("report", name)
    assert file.read_text() == text
    assert open_page(file)["h1"].text == name


@pytest.mark.parametrize("runs", [6, 40])
def test_a_comparison_counts_each_seed_once(ecotope, tmp_path, open_page, runs):
    def scores(out, *arguments):
        summary = ecotope.summary("run", "arm.json", "--out", out, "--runs", runs, *arguments)
        return {run["seed"]: run["qd_score"] for run in summary["runs"]}

    first = list((scores("a", "--seed=1") | scores("overlaps", "--seed=3")).values())
    second = list(scores("b", "--set=algorithm.emitters.0.line_sigma=0.22").values())
    assert "needs --out" in ecotope.refusal("report", "a", "b")
    ecotope("report", "a", "b", "overlaps", "--out=both.html")
    page = open_page(tmp_path / "both.html")
    ours, theirs = page.table("#finals")
    assert ours[:2] == ["algorithm.emitters.0.line_sigma = 0.2", str(runs + 2)]
    assert float(ours[2]) == pytest.approx(np.median(first), rel=1e-5)
    assert float(theirs[5]) == pytest.approx(mannwhitneyu(first, second).pvalue, rel=0.05)


def test_a_plot_saves_with_its_data(ecotope, tmp_path, open_page):
    summary = ecotope.summary("run", "arm.json", "--out=run")
    page = open_page(tmp_path / "run/report.html")
    page.driver.execute_cdp_cmd(
        "Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    page["#curves button"].click()
    file, deadline = tmp_path / "QD-score.svg", time.monotonic() + 30
    while not (file.exists() and file.stat().st_size):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    rows = list(csv.DictReader(ElementTree.parse(file).find("{*}metadata").text.splitlines()))
    assert float(rows[-1]["median"]) == summary["runs"][0]["qd_score"]
