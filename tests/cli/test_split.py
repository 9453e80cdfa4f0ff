"""One body for each object of an OBJ file."""

import pytest
from cli_scenes import GROUND, G, scene

SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def cube(z, sides=SIDES):
    """A unit cube from that height up, whose faces count back from its own vertices."""
    corners = [f"v {x} {y} {z + up}\n" for x in (0, 1) for y in (0, 1) for up in (0, 1)]
    faces = ["f " + " ".join(str(corner - 8) for corner in side) + "\n" for side in sides]
    return "".join(corners + faces)


def tower(stiction, text, split=True):
    (stiction.folder / "tower.obj").write_text(text)
    body = {"name": "tower", "shape": {"mesh": {"file": "tower.obj"}}, "split": split}
    return scene([body, GROUND])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"o low\ng a\n{cube(0)}o empty\no top one\ng a\n{cube(1)}", ["low", "top one"]),
        (f"o Cube\n{cube(0)}o Cube\n{cube(1)}", ["Cube", "Cube_2"]),
        (f"{cube(0)}o top\n{cube(1)}", ["unnamed", "top"]),
        (f"o all\ng a\n{cube(0, SIDES[:2])}g b\n{cube(1)}g a\n{cube(0, SIDES[2:])}", ["a", "b"]),
    ],
    ids=["objects", "repeated", "unnamed", "groups"],
)
def test_pieces_that_start_touching_rest_on_each_other(stiction, text, names):
    given = tower(stiction, text)
    assert stiction("check", stiction.write(given)).stderr == ""
    bodies = stiction.run(given)["bodies"]
    assert len(bodies) == 3
    for height, name in zip([0.5, 1.5], names):
        piece = bodies[f"tower/{name}"]
        assert piece["center_of_mass"] == pytest.approx([0.5, 0.5, height], abs=1e-7)
        assert piece["contact_force"] == pytest.approx([0, 0, 1000 * G], abs=1)


def test_pieces_take_their_own_keys_in_order(stiction):
    text = "".join(f"o {name}\n{cube(z)}" for z, name in enumerate(["a1", "a2", "b[1]"]))
    split = {"*": {"mass": 5}, "a?": {"mass": 7}, "a2": {"mass": None}, "b[1]": {"type": "fixed"}}
    bodies = stiction.run(tower(stiction, text, split))["bodies"]
    assert [bodies[f"tower/a{n}"]["mass"] for n in (1, 2)] == pytest.approx([7, 1000])
    assert bodies["tower/b[1]"]["contact_force"][2] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "split", "words"),
    [
        (f"o only\n{cube(0)}", True, "holds only one object"),
        (f"o base\n{cube(0)}o b\n{cube(1)}", {"bsae": {}}, 'Did you mean "base"'),
        (f"o a\n{cube(0)}o b\n{cube(1)}", {"a": {"tpye": "fixed"}}, 'object "a": unknown key'),
        (f"o a\n{cube(0)}o b\n{cube(1, SIDES[:3])}", True, "tower.obj (object b) encloses no"),
        (f"o a\n{cube(0)}o b\n{cube(1)}", ["a"], "true, or a map"),
    ],
    ids=["one", "name", "key", "open", "list"],
)
def test_a_wrong_split_is_refused(stiction, text, split, words):
    assert words in stiction.refuses("check", stiction.write(tower(stiction, text, split)))
