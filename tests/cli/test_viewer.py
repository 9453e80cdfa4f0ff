"""The viewer's page in Chromium. Every test also fails on an error in the console."""

import math
import re
import signal
import time

import numpy as np
import pytest
from conftest import PROGRAM
from PIL import Image
from playwright.sync_api import expect
from viewer_driver import Driver

from bench.checks import first_frame

G = 9.81
MARKUP = "</script><b id='markup'>ball</b>"
GROUND = {"name": "ground", "type": "fixed", "shape": {"plane": {}}}
CUBE = {"box": {"size": [0.4, 0.4, 0.4]}}
BALL = {"sphere": {"radius": 0.2}}
# An orange brick slides until 0.61 s, beside a blue ball that rests.
SLIDE = {
    "duration": 1,
    "record_contacts": True,
    "materials": {"wood": {"density": 500, "friction": 0.5}},
    "bodies": [
        body | {"material": "wood"}
        for body in (
            GROUND,
            {"name": "brick", "shape": CUBE, "position": [0, 0, 0.2], "velocity": [3, 0, 0]},
            {"name": MARKUP, "shape": BALL, "position": [-0.7, 0, 0.2]},
        )
    ],
}


@pytest.fixture(scope="module")
def browser():
    with first_frame.chromium() as opened:
        yield opened


@pytest.fixture
def driver(browser):
    with browser.new_context(viewport={"width": 1000, "height": 760}) as context:
        made = Driver(context.new_page())
        yield made
        assert made.faults == []


@pytest.fixture
def view(stiction, request):
    """Serves scene.stiction and opens it."""

    def open_page(driver):
        serving = first_frame.viewing(PROGRAM, stiction.folder / "scene.stiction")
        driver.open(serving.__enter__().address)
        request.addfinalizer(lambda: serving.__exit__(None, None, None))
        request.addfinalizer(driver.page.close)
        return driver.page

    return open_page


def test_it_scrubs_steps_plays_and_plots(stiction, driver, view):
    stiction.run(SLIDE)
    page = view(driver)
    start = driver.find("orange").mean(axis=0)
    driver.click_along("#timeline", 0.4)
    driver.settle(20)
    assert "t = 0.40 s" in driver.legend()
    assert driver.find("orange").mean(axis=0)[0] > start[0] + 50
    driver.press("ArrowRight", 21)
    driver.press("Shift+ArrowLeft", 11)
    driver.click_along("#plot-energy .area", 0.2)
    driver.settle(10)
    row = stiction.rows("--table", "steps")
    energy = next(float(step["energy"]) for step in row if math.isclose(float(step["time"]), 0.2))
    assert float(driver.text("#plot-energy output")) == pytest.approx(energy, rel=1e-4)
    curve = driver.find("blue", "#plot-energy .area")
    assert curve[curve[:, 0].argmin(), 1] < curve[curve[:, 0].argmax(), 1] - 30
    expect(page.locator("#unconverged")).to_be_hidden()
    driver.press("Space", 50)
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")


def test_a_click_gives_the_numbers_and_the_plot_of_a_body(stiction, driver, view):
    stiction.run(SLIDE)
    page = view(driver)
    driver.press("Shift+ArrowRight", 10)
    driver.click_on("orange")
    expect(page.locator("#selected")).to_have_text("brick")
    assert driver.numbers("Mass") == [32]
    assert driver.numbers("Velocity (m/s)") == pytest.approx([3 - 0.5 * G * 0.2, 0, 0], abs=5e-3)
    assert driver.numbers("Net contact") == pytest.approx([-16 * G, 0, 32 * G], abs=1)
    assert driver.numbers("Sum of friction") == pytest.approx([16 * G], rel=5e-3)
    page.select_option("#quantity", "Velocity (m/s)")
    expect(page.locator("#plot-body .axis span").first).to_have_text("3")
    assert len(driver.find("pink")) > 1000

    driver.click_on("blue")
    expect(page.locator("#selected")).to_have_text(MARKUP)
    assert page.locator("#markup").count() == 0


def test_colours_and_contacts_have_a_legend(stiction, driver, view):
    stiction.run(SLIDE)
    page = view(driver)
    page.select_option("#colouring", "speed")
    assert "Speed (m/s); 0; 1.5; ≥ 3" in driver.legend()
    assert len(driver.find("red")) > 1000
    page.check("#contactPoints")
    page.check("#forceChains")
    driver.press("Shift+ArrowRight", 10)
    assert re.search(r"Normal force \(N\).*sticking: 1; slipping: [2-4]", driver.legend())
    driver.press("End", 50)
    assert "slipping: 0" in driver.legend()


def test_a_sphere_is_drawn_to_scale_and_can_be_clipped_and_hidden(stiction, driver, view):
    stiction.run({"duration": 0.02, "bodies": [{"name": "ball", "shape": BALL}]})
    page = view(driver)
    page.uncheck("#perspective")
    page.click("#from-front")
    for key in "f--":
        driver.press(key)
    whole = driver.find("orange")
    radius = page.locator("#scene").bounding_box()["width"] / 2 / 1.06 * 0.8**2
    assert len(whole) == pytest.approx(math.pi * radius**2, rel=0.04)
    page.select_option("#clipAxis", "x")
    assert len(driver.find("orange")) == pytest.approx(len(whole) / 2, rel=0.04)
    page.select_option("#clipAxis", "none")
    page.keyboard.down("Shift")
    page.mouse.move(450, 600)
    page.mouse.down()
    page.mouse.move(490, 630)
    page.mouse.up()
    assert driver.find("orange").mean(axis=0) - whole.mean(axis=0) == pytest.approx([40, 30], abs=2)
    page.get_by_label("Show ball").uncheck()
    assert len(driver.find("orange")) == 0


def test_a_container_is_see_through_and_a_still_picture_is_saved(stiction, driver, view):
    case = {"name": "case", "type": "fixed", "shape": {"box": {"size": [0.3, 0.3, 0.3]}}}
    walls = [case | {"name": "near", "position": [0.2, -0.35, 0]}]
    ball = {"name": "ball", "shape": {"sphere": {"radius": 0.1}}, "position": [0, 0, -0.12]}
    stiction.run({"duration": 0.02, "gravity": [0, 0, 0], "bodies": [*walls, ball]})
    page = view(driver)
    expect(page.get_by_label("See through near")).to_be_checked()
    seen = len(driver.find("orange"))
    driver.click_on("orange")
    expect(page.locator("#selected")).to_have_text("ball")
    driver.press("Escape")
    page.get_by_label("See through near").uncheck()
    assert len(driver.find("orange")) < seen / 2

    page.set_viewport_size({"width": 400, "height": 300})
    quick = driver.pixels()
    page.check("#refine")
    assert 0 < np.abs(driver.pixels() - quick).mean() < 10
    page.uncheck("#refine")
    with page.expect_download() as download:
        page.click("#save")
    saved = np.asarray(Image.open(download.value.path()).convert("RGB"))
    assert np.abs(saved - quick).mean() < 1


def test_a_soft_body_is_drawn_as_it_deforms_and_coloured_by_its_stress(stiction, driver, view):
    """A bar that hangs from its top stretches by rho g L^2 / 2E, and is most stressed there."""
    bar = {"name": "bar", "type": "soft", "shape": {"box": {"size": [0.2, 0.2, 1]}}}
    bar |= {"material": "gel", "pins": [{"min": [-1, -1, 0.499], "max": [1, 1, 1]}]}
    gel = {"density": 1000, "young": 1e5, "poisson": 0, "damping": 0.1}
    stiction.run({"duration": 1, "time_step": 0.02, "materials": {"gel": gel}, "bodies": [bar]})
    page = view(driver)
    page.uncheck("#perspective")
    page.click("#from-front")
    driver.press("-")
    driver.press("-")
    at_rest = np.ptp(driver.find("orange")[:, 1])
    driver.press("End", 50)
    stretch = np.ptp(driver.find("orange")[:, 1]) / at_rest - 1
    assert stretch == pytest.approx(1000 * G / 2e5, rel=0.2)
    page.select_option("#colouring", "stress")
    assert "Von Mises stress (Pa)" in driver.legend()
    page.fill("#top", "7000")
    assert driver.find("red")[:, 1].max() < driver.find("blue")[:, 1].min() - at_rest / 4
    driver.click_on("red")
    assert driver.numbers("Mass") == pytest.approx([40])


def test_unconverged_steps_are_marked(stiction, driver, view):
    pile = {"name": "box", "shape": CUBE, "position": [0, 0, 0.5]}
    pile["copies"] = {"lattice": [1, 1, 6], "pitch": 0.4}
    solver = {"method": "prox", "max_iterations": 1}
    summary = stiction.run({"duration": 0.5, "solver": solver, "bodies": [GROUND, pile]})
    page = view(driver)
    assert driver.text("#unconverged") == f"{summary['unconverged_steps']} unconverged"
    marks = (
        driver.find("red", "#timeline")[:, 0] / page.locator("#timeline").bounding_box()["width"]
    )
    assert 0.5 * marks.min() == pytest.approx(math.sqrt(2 * 0.3 / G), abs=0.02)
    page.click("#unconverged")
    expect(page.locator("#clock")).to_contain_text(re.compile(r"0\.2[46] s"))


def test_it_follows_a_live_run(stiction, driver, view):
    scene = SLIDE | {"duration": 1e5, "time_step": 1e-4, "frame_rate": 2}
    with stiction.start("run", stiction.write(scene), "--threads", 1) as run:
        try:
            while "scene.stiction" not in stiction.files():
                assert run.poll() is None
                time.sleep(0.02)
            page = view(driver)
            expect(page.locator("#follow")).to_have_attribute("aria-pressed", "true")
            for _ in range(2):
                shown = page.locator("#scene").get_attribute("data-frame")
                expect(page.locator("#scene")).not_to_have_attribute("data-frame", shown)
            run.send_signal(signal.SIGINT)
            run.wait(60)
        finally:
            run.kill()
    expect(page.locator("#state")).to_contain_text("stopped")
    driver.settle(len({row["time"] for row in stiction.rows()}) - 1)


def test_a_page_in_one_file_matches_the_recording(stiction, driver):
    """A crowd that grows and shrinks, decoded through a chain of frames."""
    grains = {"name": "grain", "shape": {"sphere": {"radius": 0.02}}, "position": [1, 0, 0]}
    grains["copies"] = {"lattice": [10, 10, 14], "pitch": 0.06, "jitter": 0.005}
    drops = {"name": "drop", "shape": {"box": {"size": [0.05] * 3}}, "position": [3, 0, 1]}
    drops["copies"] = {"emitter": {"size": [1, 1, 0], "rate": 100, "random_rotation": True}}
    ball = {"name": MARKUP, "shape": BALL, "position": [0, 0, 1], "velocity": [0.1234, 0, 1]}
    sink = {"name": "sink", "min": [-9, -9, -9], "max": [9, 9, -1.4]}
    stiction.run({"duration": 0.56, "bodies": [grains, drops, ball], "sinks": [sink]})
    rows = {row["body"]: row for row in stiction.rows("--frame", -1)}
    assert 1000 < len(rows) < 1400
    driver.open(stiction.export("page.html").as_uri())
    assert "rounded" in driver.text("#notes")
    driver.press("End", 28)
    for name, error in (("grain", 1e-3), ("drop", 1e-3), (MARKUP, 1e-4)):
        driver.page.locator("#bodies .name", has_text=name).click()
        row = rows[driver.text("#selected")]
        for title, keys, slack in (("Position", "", error), ("Velocity (m/s)", "v", 100 * error)):
            wanted = [float(row[keys + axis]) for axis in "xyz"]
            assert driver.numbers(title) == pytest.approx(wanted, abs=slack)
    expect(driver.page.locator("#plot-body")).to_have_attribute("aria-busy", "false")
    assert {address.split(":")[0] for address in driver.requests} <= {"file", "data"}


def test_the_first_frame_takes_a_small_share_of_the_file(stiction, driver):
    recording = first_frame.record_falling_grains(PROGRAM, stiction.folder, 2500, 200)
    sizes = first_frame.measure(driver.page, PROGRAM, recording)
    assert 100_000 < sizes.fetched < first_frame.MOST_SHARE * sizes.file
