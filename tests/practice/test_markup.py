"""Inline markup: code, emphasis and formulas."""

import re

import pytest

from course_utils.practice.markup import render_inline_html, validate_markup

X = "<math><mi>x</mi></math>"
W_STAR = "<math><msup><mi>w</mi><mo>∗</mo></msup></math>"


def remove_math_attributes(html):
    return re.sub(r"<math [^>]*>", "<math>", html)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a * b * c, 2*x*y, x**2 + y**2 < 1", "a * b * c, 2*x*y, x**2 + y**2 &lt; 1"),
        ("*one* and **two**", "<em>one</em> and <strong>two</strong>"),
        ("$5 or $10", "$5 or $10"),
        (r"<b>\(x\)</b> & \( x \)", f"&lt;b&gt;{X}&lt;/b&gt; &amp; {X}"),
        (r"\(w^*\) and \(w^*\)", f"{W_STAR} and {W_STAR}"),
        (r"*the best \(w^*\)*", f"<em>the best {W_STAR}</em>"),
        (r"\(a<b\)", "<math><mi>a</mi><mo>&lt;</mo><mi>b</mi></math>"),
        (r"\(\text{<b>}\)", "<math><mtext>&lt;b&gt;</mtext></math>"),
        (r"\(5\%\)", "<math><mn>5</mn><mi>%</mi></math>"),
    ],
)
def test_markup_is_converted_and_other_text_is_escaped(text, expected):
    assert remove_math_attributes(render_inline_html(text)) == expected


def test_code_span_contains_no_markup():
    text = r"`a *b* <c> \(\invalid\)`"
    validate_markup(text)
    assert render_inline_html(text).endswith(r">a *b* &lt;c&gt; \(\invalid\)</code>")


def test_formula_may_continue_on_an_indented_line():
    text = "\\(a +\n    b\\)"
    validate_markup(text)
    assert render_inline_html(text).endswith("><mi>a</mi><mo>+</mo><mi>b</mi></math>")


def test_latex_source_is_the_escaped_alternative_text():
    assert render_inline_html(r'\(\text{"a"} < b\)').startswith(
        r'<math alttext="\text{&quot;a&quot;} &lt; b"'
    )
