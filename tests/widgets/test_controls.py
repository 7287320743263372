import ipywidgets
import numpy as np
import pytest
import traitlets

from course_utils import Choice, LogSlider, Play, Point, Points, Slider, Toggle, explore
from course_utils.widgets.controls import build_control


@pytest.mark.parametrize("shorthand", [(0, 15), (-3.0, 3.0), (0, 10, 2), (0.0, 1.0, 0.25), 5, 2.5])
def test_slider_shorthand_matches_interact(shorthand):
    expected = ipywidgets.interactive.widget_from_abbrev(shorthand)
    actual = build_control(shorthand)
    stops = actual.get_stops()
    assert (stops[0], stops[-1]) == pytest.approx((expected.min, expected.max))
    assert type(actual.value) is type(expected.value)
    assert actual.value == pytest.approx(expected.value)


def test_stops_have_no_rounding_error():
    assert Slider(0.0, 0.5, 0.1).get_stops() == [0.0, 0.1, 0.2, 0.3, 0.4, 0.5]
    assert LogSlider(0.01, 100, 5).get_stops() == [0.01, 0.1, 1, 10, 100]


def test_play_starts_at_low_by_default():
    assert (Play(0, 3).value, Play(0, 3, value=2).value) == (0, 2)


def test_tuple_that_is_not_a_range_is_a_choice():
    assert build_control(("a", "b")).get_stops() == ["a", "b"]
    assert build_control((1, 2, 5, 9)).get_stops() == [1, 2, 5, 9]
    assert build_control([1, 5]).get_stops() == [1, 5]


def test_draw_receives_each_kind_of_value():
    received = {}
    explore(
        lambda ax, **values: received.update(values),
        degree=(0, 4),
        basis={"bumps": np.exp, "waves": np.sin},
        grid=True,
        name="penguin",
        point=Point(1, 2),
        ends=Points([(0, 0), (1, 1)]),
        n=ipywidgets.fixed(7),
    )
    assert received.pop("point").tolist() == [1, 2]
    assert received.pop("ends").tolist() == [[0, 0], [1, 1]]
    assert received == {"degree": 2, "basis": np.exp, "grid": True, "name": "penguin", "n": 7}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Slider(3, 1), "low is 3 and high is 1"),
        (lambda: Slider(0, 1, 1e-9), "10,000 parts"),
        (lambda: Slider(0, 5, value=9), "from 0 to 5"),
        (lambda: LogSlider(0, 1), "0 < low"),
        (lambda: Slider(0, 5, value=2.5), "Pass an integer"),
        (lambda: Slider.over([1, 1]), "two different"),
        (lambda: Choice(["a", "b"], value="c"), "'c'.*a, b"),
        (lambda: Choice([]), "at least one"),
        (lambda: Toggle("yes"), "True or False"),
        (lambda: Point(np.nan, 0), "finite"),
        (lambda: explore(lambda ax, slope: None, slop=(0, 1)), "slope"),
        (lambda: explore(lambda ax, a: None, a=None), "'a' cannot be built"),
        (lambda: explore(lambda ax, a: None, a=Point(0, 0, panel=1)), "panel=1"),
    ],
)
def test_invalid_control_raises(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def draw_title(ax, degree):
    ax.set_title(f"degree {degree}")


def test_control_traits_support_link_and_observe():
    explorer, slider = explore(draw_title, degree=(0, 9)), ipywidgets.IntSlider()
    received = []
    ipywidgets.link((slider, "value"), (explorer, "degree"))
    explorer.observe(lambda change: received.append(change.new), "degree")
    slider.value = 7
    assert received == [7]
    assert explorer._shown["frame"]["titles"] == "degree 7"
    assert ipywidgets.HBox([explorer, slider]).children[0] is explorer
    with pytest.raises(traitlets.TraitError, match="from 0 to 9"):
        explorer.degree = 10


def test_trait_name_is_suffixed_on_collision_with_widget_attribute():
    explorer = explore(lambda ax, log: ax.set_title(str(log)), log=False)
    explorer.log_ = True
    assert explorer.render_frame()["titles"] == "True"
