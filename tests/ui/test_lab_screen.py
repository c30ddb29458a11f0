import pytest

from tests.ui.driver import opened


def dots(app):
    return sum("⠁" <= character <= "⣿" for character in app.text)


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("1", ("training passes", "mean output", "● mean", "○ unscaled mean", "EVAL's 4")),
        ("2", ("probability", "output", "16 thinned networks")),
        ("3", ("loss", "weight", "■ plain held-out", "● dropout held-out", "cuts held-out")),
        ("4", ("w₁", "w₂", "loss", "○ plain", "▲ nesterov", "stable below η")),
    ],
)
@pytest.mark.parametrize("colour", [True, False])
def test_each_has_a_plot_labels_a_legend_and_a_finding(key, words, colour):
    with opened(colour=colour) as app:
        app.press("f4", key)
        assert dots(app) > 30
        assert [word for word in words if word not in app.pane("lab")] == []


def test_the_picture_follows_the_settings(app):
    app.type("LR 0.1", "RACE")
    before = app.text
    assert "unstable" not in before
    app.press("tab", "down", "+")
    assert "η = 0.12 is unstable for nesterov" in app.pane("lab")
    app.press("ctrl+z", "up", "escape")
    assert "unstable" not in app.text and dots(app) > 30
    app.press("1", *"----")
    assert "At p = 0" in app.pane("lab")


def test_play_pause_step_and_restart(app):
    app.type("RACE 40")
    whole = dots(app)
    app.press("home")
    assert "update 0 of 40" in app.text and dots(app) < whole
    app.press("right", "right", "right", "left")
    assert "update 2 of 40" in app.text
    app.press("space")
    app.wait(1)
    app.press("space")
    paused = app.text
    app.wait(1)
    assert app.text == paused and "update 2 of" not in paused and "update 40 of" not in paused
    app.press("space")
    app.wait(5)
    assert "update 40 of 40" in app.text


def test_a_set_up_that_an_experiment_cannot_use_says_what_to_type(app):
    app.type("NEW")
    app.press("f4")
    assert "INPUT 4 8 2 6" in app.pane("lab")
    app.type("INPUT 3")
    assert "EVAL's 3" in app.pane("lab")


@pytest.mark.parametrize("width", range(66, 150, 17))
def test_no_number_on_an_axis_is_cut_short(width):
    with opened((width, 24)) as app:
        for command, step in (("COADAPT", 500), ("RACE 4000", 500)):
            app.type(command)
            labels = app.lines[next(y for y, line in enumerate(app.lines) if "→" in line) - 1]
            half = labels[: width // 2] if command == "COADAPT" else labels[width // 2 :]
            ticks = [int(word) for word in half.strip("│ ").split()]
            assert len(ticks) > 1 and all(tick % step == 0 for tick in ticks)


def test_a_plot_that_changes_is_the_same_as_one_drawn_afresh():
    def plots(*lines):
        with opened() as app:
            app.type(*lines)
            return app.lines[3:15]

    for lr in ("0.3", "0.1"):
        assert plots("RACE", f"LR {lr}") == plots(f"LR {lr}", "RACE")
        assert plots("EXPECT", f"LR {lr}", "RACE") == plots(f"LR {lr}", "RACE")
