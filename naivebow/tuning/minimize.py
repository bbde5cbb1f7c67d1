"""Find the lowest point of a smooth function, by L-BFGS (Liu and Nocedal, 1989).

It walks downhill, and uses its last few steps to learn how the slope bends.
"""

from __future__ import annotations

import math
from operator import mul, sub
from typing import Callable

Point = list[float]

MEMORY = 8
MOST_STEPS = 100
LONGEST_STEP = 2.0  # The variables are logs, and a wild step would overflow their exponentials.


def minimize(
    function: Callable[[Point], tuple[float, Point]], point: Point, tolerance: float
) -> tuple[float, Point]:
    """Return the lowest value and its point. `function` returns a value and its gradient.

    >>> value, [x] = minimize(lambda p: ((p[0] - 3) ** 2, [2 * (p[0] - 3)]), [0.0], 1e-9)
    >>> round(x, 6)
    3.0
    """
    value, gradient = function(point)
    history: list[tuple[Point, Point]] = []  # Each step, and the change it made in the gradient.
    for _ in range(MOST_STEPS):
        direction = _downhill(gradient, history[-MEMORY:])
        promise = -_dot(gradient, direction)
        if promise <= tolerance:
            break
        size = min(1.0, LONGEST_STEP / max(map(abs, direction)))
        while True:
            trial = _plus(point, size, direction)
            trial_value, trial_gradient = function(trial)
            if trial_value <= value - 1e-4 * size * promise or size < 1e-9:
                break
            size /= 3
        step, change = list(map(sub, trial, point)), list(map(sub, trial_gradient, gradient))
        if _dot(step, change) > 0:
            history.append((step, change))
        point, value, gradient = trial, trial_value, trial_gradient
    return value, point


def _downhill(gradient: Point, history: list[tuple[Point, Point]]) -> Point:
    direction, shares = [-slope for slope in gradient], []
    for step, change in reversed(history):
        shares.append(_dot(step, direction) / _dot(step, change))
        direction = _plus(direction, -shares[-1], change)
    if history:
        step, change = history[-1]
        stretch = _dot(step, change) / _dot(change, change)
        direction = [stretch * d for d in direction]
    for (step, change), share in zip(history, reversed(shares)):
        direction = _plus(direction, share - _dot(change, direction) / _dot(step, change), step)
    return direction


def _dot(u: Point, v: Point) -> float:
    return math.fsum(map(mul, u, v))


def _plus(u: Point, times: float, v: Point) -> Point:
    return [a + times * b for a, b in zip(u, v)]
