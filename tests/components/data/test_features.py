"""Categories, gaps and scaling, all fitted on the training rows."""

import numpy as np
from sklearn.preprocessing import StandardScaler


def test_scaling_is_scikit_learns_on_the_training_rows(loaded):
    x = np.random.default_rng(0).normal(5, 3, (50, 3))
    x[:, 1] = 0.1
    data = loaded((x, np.arange(50) % 2), scale="standard", test=0.4)
    np.testing.assert_allclose(data.x, StandardScaler().fit(x[data.train]).transform(x), atol=1e-12)
    assert np.array_equal(data.x, (x - data.mean) / data.spread)
    assert not data.x[:, 1].any()
    assert data.x.flags.c_contiguous


def test_gaps_and_categories_owe_nothing_to_the_test_rows(read):
    data = read(
        "a,cap,void,kind\n1,flat,,x\n3,bell,,y\nNA,flat,,x\n-,?,,y\n",
        against="a,cap,void,kind\n?,cone,1,x\n100,Flat,2,y\n",
    )
    assert data.features == ("a", "cap=bell", "cap=flat")
    expected = [[1, 0, 1], [3, 1, 0], [2, 0, 1], [2, 1 / 3, 2 / 3], [2, 0, 0], [100, 0, 1]]
    np.testing.assert_allclose(data.x, expected)
    notes = " ".join(data.notes)
    assert all(said in notes for said in ("4 missing cells", '"cone"', 'column "void"'))


def test_a_few_numbers_beside_a_recurring_word_are_categories(read):
    data = read("seats,kind\n" + "2,x\n4,y\nmore,x\n" * 6)
    assert data.features == ("seats=2", "seats=4", "seats=more")


def test_numbers_with_units_are_neither_categories_nor_names(refusal):
    rows = "".join(f"{n} mg,{n % 2}\n" for n in range(30))
    assert 'row 2, column "dose": "0 mg" is not a number' in refusal("dose,kind\n" + rows)


def test_negatives_in_brackets_are_not_taken_for_codes(refusal):
    rows = "".join(f"{n}.5,x\n({n}.5),y\n" for n in range(30))
    assert '"(0.5)" is not a number' in refusal("gain,kind\n" + rows)


def test_too_many_categories_are_refused(refusal):
    rows = "".join(f"town{n % 101},{n % 2}\n" for n in range(404))
    assert "101 categories; the limit is 100" in refusal("home,kind\n" + rows, keep="home")
