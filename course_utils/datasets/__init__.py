"""The real data sets that ship with the course, and seeded synthetic ones."""

from course_utils.public_names import install_name_hooks
lazy from course_utils.datasets.heights import (
    made_up_children,
    made_up_parents,
    true_child_height,
)
lazy from course_utils.datasets.multivariate import (
    dice_rolls,
    noisy_sensors,
    rows_from_weights,
    six_useful_features,
    three_copies,
    tutored_pupils,
    twin_features,
)
lazy from course_utils.datasets.real import (
    anscombe,
    auto,
    california,
    co2,
    engel,
    galton,
    king_county,
    penguins,
)
lazy from course_utils.datasets.subsets import (
    one_child_per_family,
    penguins_in_kg,
    residential_districts,
    shuffled_masses,
    ten_penguins,
    weighed_penguins,
)
lazy from course_utils.datasets.univariate import (
    even_wave,
    noisy_line,
    three_points,
    true_wave,
    wave,
)
lazy from course_utils.datasets.violations import (
    broken_samples,
    errors_with_runs,
    flawed_line,
)

__all__ = [
    "anscombe",
    "auto",
    "broken_samples",
    "california",
    "co2",
    "dice_rolls",
    "engel",
    "errors_with_runs",
    "even_wave",
    "flawed_line",
    "galton",
    "king_county",
    "made_up_children",
    "made_up_parents",
    "noisy_line",
    "noisy_sensors",
    "one_child_per_family",
    "penguins",
    "penguins_in_kg",
    "residential_districts",
    "rows_from_weights",
    "shuffled_masses",
    "six_useful_features",
    "ten_penguins",
    "three_copies",
    "three_points",
    "true_child_height",
    "true_wave",
    "tutored_pupils",
    "twin_features",
    "wave",
    "weighed_penguins",
]

install_name_hooks(globals())
