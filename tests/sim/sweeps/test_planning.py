import pytest

import sim
from tests.sweeps import column, write_cells, write_study

LESION = '[[phase]]\ndo = "lesion"\nbox = "Trap"\n[[phase]]\ndo = "wake"\nfor = "1s"\n'


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"model.mu": [0.2]}, r"\(--vary\): model.mu: unknown key"),
        ({"modle.nu": [0.2]}, 'Did you mean "model"'),
        ({"model.nu": [0.2, 1.5, 0.3]}, r"\(--vary\): model.nu: 1.5 will not do"),
        ({"model.nu": [0.2], "model.kernel": ["rbf", "rfb"]}, "model.kernel"),
        ({"phase.nihgt.for": ["1s"]}, 'Did you mean "night"'),
        ({"phase.night.for": ["1s", 4]}, "has no unit"),
        ({"phase.lesion.box": ["Trap", "Trop"]}, 'Did you mean "Trap"'),
        ({"wiring": ["cqm", "talamus"]}, 'Did you mean "thalamus"'),
        ({"wiring": ["cqm", "thalamus"], "boxes.Clock.period": ["1s"]}, "boxes.Clock"),
        ({"data.train": ["builtin:iris", "missing.csv"]}, "no such file"),
        ({"data.label": ["class", "clas"]}, "data.label"),
        ({"model.nu": [0.8, 0.9]}, "0.8 is infeasible"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(tmp_path, vary, message):
    with pytest.raises(sim.InputError, match=message):
        sim.sweep(write_study(tmp_path, LESION), vary=vary, out=tmp_path / "out", jobs=1)
    assert not (tmp_path / "out").exists()


def test_a_mistake_in_a_case_names_the_case(tmp_path):
    study = write_study(tmp_path, "[sweep.cases]\ngood = {}\nbad = { model.nu = 2 }")
    with pytest.raises(sim.InputError, match=r'study.toml \(case "bad"\): model.nu'):
        sim.sweep(study, jobs=1)


def test_what_only_the_data_forbids_is_a_failed_point(tmp_path):
    done = sim.sweep(write_study(tmp_path), vary={"model.nu": [0.9, 0.5]}, jobs=1)
    assert column(done, "status") == ["failed", "done"]
    assert column(done, "error")[0].startswith("model.nu: 0.9 is infeasible")


def test_data_that_allows_no_point_leaves_the_other_data_to_run(tmp_path):
    study = write_study(tmp_path, '[sweep.vary]\ndata.train = ["cells.csv", "even.csv"]')
    write_cells(tmp_path / "even.csv")
    even = (tmp_path / "even.csv").read_text().replace(",a", ",b", 4)
    (tmp_path / "even.csv").write_text(even)
    done = sim.sweep(study, set={"model.nu": 0.9}, seeds=2, jobs=1)
    assert column(done, "status") == ["failed", "failed", "done", "done"]
