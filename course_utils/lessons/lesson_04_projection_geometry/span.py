"""The geometry that lesson 04's figures and scenes share: the span of two columns in 3D."""

import numpy as np

# The camera is high enough to show the plane, and low enough to foreshorten e only slightly.
CAMERA_ELEVATION = np.radians(27)
COLUMN_COLOUR = "#3B4A54"  # `plotting.BASIS` is used for the plane that the columns span.
GRID_COLOUR = "#A9D3EA"

# The visible part of the plane is a parallelogram: the points p for which _SHEAR @ p lies
# between the two bounds.
_SHEAR = np.array([[1, 0.3], [0, 1]])
_LOWER_BOUNDS, _UPPER_BOUNDS = np.array([-1.7, -4.2]), np.array([8.0, 2.4])


class RotatedSpan:
    """A least-squares fit to three observations, rotated so that the span is the plane z = 0.

    ŷ lies along the first axis, and e along the third. A rotation preserves lengths and angles.

    Parameters
    ----------
    X : array of shape (3, 2)
    y, y_hat : arrays of shape (3,)
        The target, and its projection onto the span of X's columns.

    Attributes
    ----------
    columns : array of shape (2, 3)
        The rotated columns of X, one in each row.
    y, y_hat : arrays of shape (3,)
        The rotated target and projection.
    """

    def __init__(self, X: np.ndarray, y: np.ndarray, y_hat: np.ndarray) -> None:
        e = y - y_hat
        x_axis, z_axis = y_hat / np.linalg.norm(y_hat), e / np.linalg.norm(e)
        rotation = np.array([x_axis, np.cross(z_axis, x_axis), z_axis])
        self.columns = X.T @ rotation.T
        self.y = rotation @ y
        self.y_hat = rotation @ y_hat

    def compute_grid_lines(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the start and end points, each (m, 3), of the lines where a weight is an integer.

        Each line is clipped to the visible part of the plane.
        """
        starts, ends = [], []
        for column, direction in (self.columns, self.columns[::-1]):
            for weight in range(-9, 10):
                point = weight * column
                # The values of t at which point + t * direction crosses each bound.
                distances = np.array([_LOWER_BOUNDS, _UPPER_BOUNDS]) - _SHEAR @ point[:2]
                t_entries, t_exits = np.sort(distances / (_SHEAR @ direction[:2]), axis=0)
                if t_entries.max() < t_exits.min():
                    starts.append(point + t_entries.max() * direction)
                    ends.append(point + t_exits.min() * direction)
        return np.array(starts), np.array(ends)


def compute_plane_corners() -> np.ndarray:
    """Return the corners of the visible part of the plane z = 0, shape (4, 3)."""
    (left, near), (right, far) = _LOWER_BOUNDS, _UPPER_BOUNDS
    sheared = np.array([(left, near), (right, near), (right, far), (left, far)])
    return np.column_stack([np.linalg.solve(_SHEAR, sheared.T).T, np.zeros(4)])


def project_to_2d(points: np.ndarray) -> np.ndarray:
    """Project rotated points, shape (..., 3), as a scene's initial orthographic camera does."""
    return points @ np.array([[1, 0], [0, np.sin(CAMERA_ELEVATION)], [0, np.cos(CAMERA_ELEVATION)]])
