import pytest

from scripts.check_layers import faults

HEADERS = [
    "include/stiction/scene.hpp",
    "src/base/a.hpp",
    "src/model/a.hpp",
    "src/solvers/cone/a.hpp",
    "app/a.hpp",
]


@pytest.mark.parametrize(
    ("source", "header", "complaint"),
    [
        ("src/model/b.cpp", '"base/a.hpp"', None),
        ("src/base/b.cpp", '"stiction/scene.hpp"', None),
        ("src/base/b.cpp", "<fmt/core.h>", None),
        ("src/base/b.cpp", '"model/a.hpp"', "base/ may not include model/"),
        ("src/base/b.cpp", '"../model/a.hpp"', "base/ may not include model/"),
        ("src/solvers/cone/b.cpp", '"solvers/cone/a.hpp"', None),
        ("src/solvers/prox/b.cpp", '"solvers/cone/a.hpp"', "no solver includes another"),
        ("src/misc/b.cpp", "<vector>", "is in no layer"),
        ("app/b.cpp", '"a.hpp"', None),
        ("app/b.cpp", "<stiction/scene.hpp>", None),
        ("app/b.cpp", "<base/a.hpp>", "app/ may not include src/"),
        ("include/stiction/b.hpp", "<string_view>", None),
        ("include/stiction/b.hpp", "<fmt/core.h>", "standard library alone"),
        ("include/stiction/b.hpp", '"base/a.hpp"', "include/ may not include src/"),
    ],
)
def test_layer_rule(tmp_path, source, header, complaint):
    for name in [*HEADERS, source]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / source).write_text(f"#include {header}\n")
    found = list(faults(tmp_path))
    assert len(found) == (complaint is not None)
    assert all(line.startswith(source) and complaint in line for line in found)
