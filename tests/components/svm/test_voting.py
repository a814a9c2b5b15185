from itertools import combinations

import numpy as np
from sklearn.svm import NuSVC

from components.svm.voting import vote


def test_the_vote_is_libsvms_even_in_ties():
    random = np.random.default_rng(0)
    solver = NuSVC(decision_function_shape="ovo", gamma=2)
    solver.fit(random.normal(size=(60, 2)), np.arange(60) % 5)
    x, pairings = random.normal(size=(300, 2)), list(combinations(range(5), 2))
    votes = [vote(dict(zip(pairings, f, strict=True))) for f in solver.decision_function(x)]
    assert [winner for winner, _ in votes] == solver.predict(x).tolist()
    assert any(lead < 0 for _, lead in votes)


def test_the_score_is_f_or_the_winners_narrowest_lead():
    assert vote({(0, 1): -0.3}) == (1, -0.3)
    assert vote({(0, 1): -0.3, (0, 2): 0.01, (1, 2): 0.2}) == (1, 0.2)
