"""The style, the marks, and figures that several lessons use. Importing it applies the style."""

from course_utils.plotting.style import (
    BASIS,
    DATA,
    FIT,
    GROUPS,
    HELD_OUT,
    INK,
    MUTED,
    RESIDUAL,
    TRUTH,
    use_course_style,
)
lazy from course_utils.plotting.coefficients import coefficient_bars, set_up_coefficient_axes
lazy from course_utils.plotting.labels import format_number, line_equation
lazy from course_utils.plotting.maps import draw_map_key, map_points, map_squares, set_up_map_axes
lazy from course_utils.plotting.marks import (
    curves,
    data,
    draw_note,
    draw_segments,
    fit,
    held_out,
    label,
    line,
    residuals,
    truth,
)
lazy from course_utils.plotting.pictures import axes, show
lazy from course_utils.plotting.residual_plots import (
    draw_actual_against_predicted,
    qq_plot,
    residual_histogram,
    residuals_against_fitted,
    residuals_in_order,
)
lazy from course_utils.plotting.scenes import (
    scene,
    scene_arrow,
    scene_label,
    scene_path,
    scene_points,
    scene_polygon,
    scene_right_angle,
    scene_segments,
    scene_step,
    scene_surface,
)

__all__ = [
    "BASIS",
    "DATA",
    "FIT",
    "GROUPS",
    "HELD_OUT",
    "INK",
    "MUTED",
    "RESIDUAL",
    "TRUTH",
    "axes",
    "coefficient_bars",
    "curves",
    "data",
    "draw_actual_against_predicted",
    "draw_map_key",
    "draw_note",
    "draw_segments",
    "fit",
    "format_number",
    "held_out",
    "label",
    "line",
    "line_equation",
    "map_points",
    "map_squares",
    "qq_plot",
    "residual_histogram",
    "residuals",
    "residuals_against_fitted",
    "residuals_in_order",
    "scene",
    "scene_arrow",
    "scene_label",
    "scene_path",
    "scene_points",
    "scene_polygon",
    "scene_right_angle",
    "scene_segments",
    "scene_step",
    "scene_surface",
    "set_up_coefficient_axes",
    "set_up_map_axes",
    "show",
    "truth",
]

use_course_style()
