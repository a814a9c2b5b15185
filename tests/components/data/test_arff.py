"""ARFF."""

import gzip

import pytest

HEAD = """% Made up, for a test
@RELATION some pebbles
@attribute 'long axis'\tREAL [0, 9]
@attribute\tdepth integer % in mm
@attribute shore {3, 1, 2}
@attribute class{'very dull',keen}

@DATA
"""
DENSE = HEAD + "2.5, 0, 3, 'very dull'\n% checked\n0,?,1,keen % wet\n1,4,2,\"keen\"\n"
SPARSE = HEAD + "{0 2.5}\n{1 ?, 2 1, 3 keen}\n{0 1,1 4,2 2,3 'keen'}\n"
KEEL = DENSE.replace("@DATA", "@inputs depth, shore\n@outputs class\n@data")


@pytest.mark.parametrize("content", [DENSE, SPARSE, KEEL, gzip.compress(DENSE.encode())])
def test_every_form_gives_the_same_table(read, content):
    data = read(content)
    assert data.features == ("long axis", "depth", "shore=1", "shore=2", "shore=3")
    assert data.x.tolist() == [[2.5, 0, 0, 0, 1], [0, 2, 1, 0, 0], [1, 4, 0, 1, 0]]
    assert data.labels == ["very dull", "keen", "keen"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,2,3", "row 13, `1,2,3`, does not have one value for each"),
        ("1,2,3,sharp", "has a value that its attribute does not list"),
        ("50%,2,3,keen,4", "row 13"),
        ("x,2,3,keen", 'row 13, column "long axis"'),
    ],
)
def test_a_bad_row_is_named(refusal, row, message):
    assert message in refusal(DENSE + row)
