import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from undercroft.core.space.bitgrid import BitGrid
from undercroft.core.space.geometry import OUTWARD, Pose, Rect
from undercroft.core.space.grid import around


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_a_pose_mirrors_first_and_then_turns_clockwise(turns, mirrored):
    drawing = np.arange(42).reshape(6, 7)
    box = Rect(2, 1, 4, 3)
    pose = Pose(box, turns, mirrored, (10, 20))
    expected = np.rot90(np.fliplr(drawing[box.slices]) if mirrored else drawing[box.slices], -turns)
    assert np.array_equal(pose.array(drawing), expected)
    assert pose.rect(box) == pose.target == Rect(10, 20, expected.shape[1], expected.shape[0])
    for y in range(1, 4):
        for x in range(2, 6):
            a, b = pose.point(x, y)
            assert expected[b - 20, a - 10] == drawing[y, x]
            assert pose.source((a, b)) == (x, y)
    for side, (dx, dy) in OUTWARD.items():
        assert tuple(np.subtract(pose.point(3 + dx, 2 + dy), pose.point(3, 2))) == OUTWARD[pose.side(side)]


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9)))
def test_bit_sets_agree_with_scipy(mask):
    bits = BitGrid(mask.shape[1], mask.shape[0])
    packed = bits.pack(mask)
    labels, count = ndimage.label(mask)
    assert list(bits.regions(packed)) == [bits.pack(labels == n + 1) for n in range(count)]
    assert bits.beside(packed) == bits.pack(ndimage.binary_dilation(mask))
    assert bits.around(packed) == bits.pack(ndimage.binary_dilation(mask, np.ones((3, 3))))
    assert bits.around(packed) == bits.pack(around(mask))
    assert bits.cells(packed) == [(x, y) for y, x in np.argwhere(mask)]
