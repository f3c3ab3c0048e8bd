"""Steering a page on a screen. `conftest.py` has the yard's plan."""

import math

import pytest
from visitors import PHONE, UNDRAWN, Toucher, Visitor

WIDTH, HEIGHT = 400, 300
START = [0, 1700, -5000]
AT_THE_WALL = pytest.approx(-0.15 * 1700, abs=3)  # The body's radius.
GATE = WIDTH / 2, HEIGHT / 2

# A French keyboard, and a game controller.
DEVICES = """
    const marks = new Map([["KeyW", "z"], ["KeyA", "q"]]);
    Object.defineProperty(navigator, "keyboard", {value: {getLayoutMap: async () => marks}});
    window.pad = {mapping: "standard", axes: [0, 0, 0, 0], buttons: Array(17).fill({pressed: false})};
    navigator.getGamepads = () => [null, pad];
"""


@pytest.fixture(scope="module")
def desk(lasting_tab, yard):
    return Visitor(lasting_tab(WIDTH, HEIGHT), yard, script=DEVICES + UNDRAWN)


@pytest.fixture
def visitor(desk):
    desk.start_again()
    yield desk
    assert desk.tab.complaints == []


def drag(page, start, end, button="left"):
    page.mouse.move(*start)
    page.mouse.down(button=button)
    page.mouse.move(*end, steps=2)
    page.mouse.up(button=button)


def test_keys_walk_and_turn_and_a_wall_stops_the_walker(visitor):
    visitor.hold("KeyW", "ArrowUp", seconds=0.5)
    assert visitor.position == pytest.approx([0, 1700, -3500])
    visitor.hold("ShiftLeft", "KeyD", seconds=0.25)
    assert visitor.position == pytest.approx([3000, 1700, -3500])
    visitor.hold("ShiftLeft", "KeyW", seconds=0.5)
    assert visitor.position[2] == AT_THE_WALL
    visitor.hold("ArrowLeft", seconds=0.25)
    assert visitor.pan == pytest.approx(-2 * 30 * 0.25)


def test_a_key_counts_by_its_place_and_is_let_go_with_the_focus(visitor):
    visitor.page.dispatch_event("body", "keydown", {"code": "KeyW", "key": "z"})
    visitor.wait(0.25)
    visitor.page.evaluate("dispatchEvent(new Event('blur'))")
    visitor.wait(0.25)
    assert visitor.position == pytest.approx([0, 1700, -4250])
    visitor.hold("ControlLeft", "KeyS", seconds=0.25)
    assert visitor.position == pytest.approx([0, 1700, -4250])
    assert "Z Q S D" in visitor.page.text_content("#hint")


def test_keys_choose_cameras_and_the_way_of_moving(visitor):
    visitor.page.keyboard.press("F2")
    assert visitor.position == [0, 1700, -9000]
    visitor.page.keyboard.press("Digit1")
    visitor.page.keyboard.press("KeyF")
    visitor.hold("KeyE", seconds=0.25)
    assert (visitor.mode, visitor.position) == ("fly", pytest.approx([0, 2450, -5000]))


def test_the_mouse_looks_and_walks_and_a_drag_is_no_click(visitor):
    drag(visitor.page, (GATE[0] - 8, GATE[1]), GATE)
    visitor.wait(0.1)
    assert (visitor.pan, visitor.variable("open")) == (pytest.approx(2), 0)
    visitor.page.mouse.wheel(0, -200)
    visitor.page.wait_for_function("() => vrtools.viewer().position[2] > -5000", polling=20)
    assert math.dist(visitor.position, START) == pytest.approx(900)


def test_the_pointer_shows_what_answers_and_a_click_brings_its_message_as_text(visitor):
    page = visitor.page
    cursors = []
    for x in (GATE[0] + 25, GATE[0] + 15):  # The gate's edge is 20 pixels out.
        page.mouse.move(x, GATE[1])
        visitor.wait(0.1)
        cursors.append(page.evaluate("getComputedStyle(view).cursor"))
    assert cursors == ["auto", "pointer"]
    page.mouse.click(GATE[0] + 15, GATE[1])
    visitor.wait(0.1)
    message = page.get_by_role("status").filter(has_text="<i>The gate is open</i>")
    assert message.bounding_box()["y"] > 2 / 3 * HEIGHT
    assert page.get_by_role("heading", level=1).inner_text() == "The <b>yard</b>"


def test_side_by_side_either_picture_takes_clicks_and_each_has_the_message(visitor):
    visitor.tab.go_to("stereo=side-by-side")
    visitor.page.mouse.click(3 / 4 * WIDTH, GATE[1])
    visitor.wait(0.1)
    left, right = (copy.bounding_box() for copy in visitor.page.get_by_text("The gate is open").all())
    assert right == pytest.approx(left | {"x": left["x"] + WIDTH / 2})


def test_ui_0_leaves_only_the_picture_which_can_still_be_used(visitor):
    visitor.tab.go_to("ui=0")
    visitor.hold("KeyS", seconds=0)
    visitor.page.keyboard.press("Enter")
    visitor.page.keyboard.press("KeyH")
    visitor.wait(0.1)
    assert visitor.variable("open") == 1
    assert (visitor.tab.screenshot() == visitor.tab.canvas()).all()


def test_the_menu_works_by_keyboard_and_finds_the_ride(visitor):
    keyboard = visitor.page.keyboard
    assert not visitor.button("Enter VR").is_visible()
    visitor.button("Menu").press("Enter")
    visitor.hold("KeyW", seconds=0.25)
    assert visitor.position == START
    for key in ("Tab", "ArrowRight"):
        keyboard.press(key)
    assert visitor.mode == "fly"
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):  # Past three cameras.
        keyboard.press(key)
    visitor.wait(0.5)
    assert visitor.riding == "cart"
    assert visitor.position == pytest.approx([10500, 1500, -9000], abs=100)
    visitor.button("Get off").click()
    assert visitor.riding is None


def test_r_rides_what_was_clicked_on(visitor):
    visitor.page.mouse.click(GATE[0] + 50, GATE[1])
    visitor.page.keyboard.press("KeyR")
    assert (visitor.riding, visitor.position) == ("east", pytest.approx([3500, 2500 + 1700, 50]))


def test_a_game_controller_walks_turns_and_uses(visitor):
    def tap(button):
        for is_down in ("true", "false"):
            visitor.page.evaluate(f"pad.buttons[{button}] = {{pressed: {is_down}, value: +{is_down}}}")
            visitor.wait(0.05)

    def lean(axes):
        visitor.page.evaluate(f"pad.axes = {axes}")
        visitor.wait(0.25)

    lean([0.1, -1, 0, 0])
    lean([0.1, 0.1, -0.1, 0])
    assert visitor.position == pytest.approx([0, 1700, -4250])
    tap(5)
    assert visitor.variable("open") == 1
    lean([0, 0, 1, 0])
    lean([0, 0, 0, 0])
    assert visitor.pan == pytest.approx(15)
    tap(9)
    assert "Right shoulder" in visitor.page.get_by_role("dialog", name="Help").inner_text()
    tap(9)
    assert visitor.page.get_by_role("dialog").count() == 0


def test_touch_alone_walks_looks_uses_and_flies(new_tab, yard):
    visitor = Toucher(new_tab((320, 560), **PHONE), yard, "", UNDRAWN)
    visitor.push_stick(seconds=2)
    visitor.wait(0.25)
    assert visitor.position[2] == AT_THE_WALL
    visitor.page.touchscreen.tap(160, 280)
    visitor.wait(0.1)
    visitor.push_stick(seconds=0.5)
    assert visitor.position[2] == pytest.approx(1500 - 255, abs=3)
    visitor.swipe(((100, 280), (220, 280)))
    assert visitor.pan == pytest.approx(30)

    visitor.button("Menu").tap()
    visitor.page.get_by_label("Fly").tap()
    visitor.button("Close").tap()
    visitor.wait(0)
    visitor.push_stick(seconds=0.25, pad="#lift")
    assert visitor.position[1] == pytest.approx(1700 + 750)


def test_fingers_turn_a_model_and_a_pinch_to_twice_the_size_halves_the_distance(new_tab, model):
    visitor = Toucher(new_tab((240, 320), **PHONE), model, "", UNDRAWN)
    assert not visitor.page.locator("#stick").is_visible()
    depth = visitor.page.evaluate("player.world.visitor.workingDepth")
    start = visitor.position
    visitor.swipe(((90, 200), (60, 200)), ((150, 200), (180, 200)))
    assert math.dist(visitor.position, start) == pytest.approx(depth / 2, rel=0.01)
    pan = visitor.pan
    visitor.swipe(((60, 200), (180, 200)))
    assert visitor.pan == pytest.approx(pan + 30)
