import math

import numpy as np
import pytest
from cli_scenes import GROUND, ball, box, lattice, scene
from PIL import Image, ImageSequence

# Too small for the legend and the axes, so all colour in it is a body's.
SMALL = ["--size", "280x180"]
FRONT = [*SMALL, "--azimuth", -90, "--elevation", 0]


def pixels(image):
    return np.asarray(image.convert("RGB"), dtype=int)


def picture(stiction, *flags):
    return pixels(Image.open(stiction.export("out.png", *flags)))


def warm(image):
    return image[..., 0] > image[..., 2] + 25


def cool(image):
    return image[..., 2] > image[..., 0] + 45


@pytest.mark.parametrize(("size", "away"), [(1, 0), (1e-3, 0), (1, 1e4)])
def test_spheres_have_their_true_sizes_and_places_at_any_scale(stiction, size, away):
    large = ball("large", size, [away, away, 0])
    small = ball("small", size / 2, [away + 3 * size, away, size])
    stiction.run(scene([large, small], gravity=[0, 0, 0]))
    image = picture(stiction, *FRONT)
    radius = math.sqrt(warm(image).sum() / math.pi)
    assert math.sqrt(cool(image).sum() / math.pi) == pytest.approx(radius / 2, rel=0.05)
    offset = np.argwhere(cool(image)).mean(axis=0) - np.argwhere(warm(image)).mean(axis=0)
    assert offset / radius == pytest.approx([-1, 3], rel=0.04)
    assert not cool(picture(stiction, *FRONT, "--hide", "small")).any()


def test_colour_follows_speed(stiction):
    fast = ball("fast", 1, [3, 0, 0], velocity=[0, 5, 0])
    stiction.run(scene([ball("still", 1, [0, 0, 0]), fast], gravity=[0, 0, 0]))
    image = picture(stiction, *FRONT, "--colour", "speed")
    assert np.argwhere(cool(image))[:, 1].max() < 140 < np.argwhere(warm(image))[:, 1].min()


def test_what_a_wall_hides_still_shows(stiction):
    wall = box("wall", [3, 0.1, 3], [0, -2, 0], type="fixed")
    stiction.run(scene([wall, ball("ball", 1, [0, 0, 0])], gravity=[0, 0, 0]))
    image = picture(stiction, *FRONT)
    assert warm(image).sum() == pytest.approx(math.pi * (0.6 * 180 / 3) ** 2, rel=0.1)


def test_a_cut_shows_the_inside_of_a_heap(stiction):
    front = ball("front", 0.5, [0, -2, 0], copies=lattice([4, 1, 4], 1))
    back = ball("back", 0.5, [0, 2, 0], copies=lattice([4, 1, 4], 1))
    stiction.run(scene([front, back], 0.01, gravity=[0, 0, 0]))
    whole, cut = picture(stiction, *FRONT), picture(stiction, *FRONT, "--cut")
    assert not cool(whole).any()
    assert not warm(cut).any()
    assert cool(cut).sum() == pytest.approx(warm(whole).sum(), rel=0.1)


def test_a_gif_shows_the_png_series_in_real_time(stiction):
    rolling = ball("ball", 0.5, [0, 0, 0.5], velocity=[1, 0, 0], angular_velocity=[0, 2, 0])
    stiction.run(scene([GROUND, rolling], 2.4))
    stiction.export("frame.png", *SMALL, "--every", 20)
    stills = [pixels(Image.open(file)) for file in sorted(stiction.folder.glob("frame_*.png"))]
    columns = [np.argwhere(warm(still))[:, 1].mean() for still in stills]
    assert np.diff(columns) == pytest.approx([(columns[-1] - columns[0]) / 6] * 6, abs=0.5)
    assert columns[-1] > columns[0] + 50

    gif = Image.open(stiction.export("out.gif", *SMALL, "--every", 20))
    assert (gif.n_frames, gif.info["loop"]) == (7, 0)
    delays = []
    for frame, still in zip(ImageSequence.Iterator(gif), stills):
        assert np.abs(pixels(frame) - still).mean() < 1
        delays.append(frame.info["duration"])
    assert delays[:-1] == [400] * 6
