"""Integration over panels, each with its own 16-point Gauss-Legendre rule."""

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander

DOUBLINGS = 200  # an infinite range is followed to 2**200 times the width of the problem
NODES, WEIGHTS = leggauss(16)
ENDS = np.array([-1 + 1e-9, 1 - 1e-9])
# Takes values at the nodes to the values of their interpolating polynomial at the two ends.
EXTRAPOLATE = np.linalg.solve(legvander(NODES, 15).T, legvander(ENDS, 15).T)


def place(left: np.ndarray, right: np.ndarray, unit: np.ndarray = NODES) -> np.ndarray:
    """Map points of (-1, 1) strictly inside each panel, one row a panel."""
    left, right = left[..., None], right[..., None]
    x = left + (right - left) * (unit + 1) / 2
    return x.clip(np.nextafter(left, right), np.nextafter(right, left))


def weights(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The length that each node stands for, one row a panel."""
    return (right - left)[..., None] * WEIGHTS / 2


def graded_edges(anchors: np.ndarray, width: float, low: float, high: float) -> np.ndarray:
    """Edges of panels that are tiny beside each anchor and double in size away from it."""
    near, far = width * 2.0 ** np.arange(-45, 0), width * 2.0 ** np.arange(DOUBLINGS + 1)
    beside = np.add.outer(anchors, np.append(-near, near)).ravel()
    edges = np.concatenate([beside, anchors.min() - far, anchors.max() + far])
    distinct = abs(edges[:, None] - anchors).min(axis=1) > 64 * np.spacing(abs(edges))
    return np.union1d(anchors, edges[distinct & (low < edges) & (edges < high)])


def mismatch(edges: np.ndarray, at_nodes: np.ndarray, at_ends: np.ndarray) -> np.ndarray:
    """Estimate each panel's error from how badly its nodes predict the values at its ends."""
    return np.diff(edges) * abs(at_nodes @ EXTRAPOLATE - at_ends).sum(axis=1)


def blur(edges: np.ndarray, width: float) -> np.ndarray:
    """The share of each panel by which rounding can move a node."""
    return np.spacing(abs(edges[1:]) + 1e-120 * width) / np.diff(edges)


def split(edges: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Cut each chosen panel into eight."""
    return np.union1d(edges, np.linspace(edges[:-1][chosen], edges[1:][chosen], 9))
