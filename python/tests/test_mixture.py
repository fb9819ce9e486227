import pickle

import numpy as np
import pytest
from conftest import command
from drawn import bits
from scipy import sparse
from scipy.special import logsumexp
from sklearn.utils.estimator_checks import check_estimator

import aog

ROWS, SOURCES, TEMPLATES = bits(500)


@pytest.mark.filterwarnings("ignore")
def test_it_passes_the_checks_of_scikit_learn():
    reason = "it takes whatever has predict_proba for a classifier; sparse rows are tested below"
    inapplicable = dict.fromkeys(["check_estimator_sparse_array", "check_estimator_sparse_matrix"], reason)
    results = check_estimator(aog.BernoulliMixture(2), expected_failed_checks=inapplicable)
    assert sum(result["status"] == "passed" for result in results) > 35


@pytest.mark.parametrize("noise", ["per-bit", "shared"])
def test_it_finds_the_templates_and_scores_as_the_formula_does(noise):
    mixture = aog.BernoulliMixture(3, noise=noise, random_state=0).fit(ROWS)
    assert np.array_equal(mixture.templates_, TEMPLATES)
    assert np.array_equal(mixture.predict(ROWS), SOURCES)
    on = mixture.means_
    joint = np.log(mixture.weights_) + ROWS @ np.log(on).T + ~ROWS @ np.log(1 - on).T
    scores = logsumexp(joint, axis=1)
    assert mixture.score_samples(ROWS) == pytest.approx(scores, rel=1e-5)
    assert mixture.predict_proba(ROWS) == pytest.approx(np.exp(joint - scores[:, None]), abs=1e-5)
    assert mixture.lower_bound_ == pytest.approx(scores.mean(), rel=1e-5)
    penalty = (on.size + 2) * np.log(500) if noise == "per-bit" else on.size * 2 * np.log(2) + 3 * np.log(500)
    assert mixture.bic(ROWS) == pytest.approx(penalty - 2 * scores.sum(), rel=1e-5)
    drawn, sources = pickle.loads(pickle.dumps(mixture)).sample(4000)
    assert drawn[sources == 0].mean(axis=0) == pytest.approx(on[0], abs=0.04)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.coo_matrix, lambda rows: 2.0 * rows - 1, np.asfortranarray])
def test_every_form_of_the_rows_gives_the_same(form):
    fitted = [aog.BernoulliMixture(3, random_state=0).fit(rows) for rows in (ROWS, form(ROWS))]
    assert np.array_equal(fitted[0].means_, fitted[1].means_)


def test_it_shares_its_files_and_seeds_with_the_command(tmp_path):
    grey = np.where(ROWS, 128, 127).astype(np.float32)
    np.save(tmp_path / "rows.npy", grey)
    command("cluster", "rows.npy", "-k5", "--seed=7", "--threshold=128", "-o", "out", cwd=tmp_path)
    its = aog.BernoulliMixture.load(tmp_path / "out/model.aog")
    ours = aog.BernoulliMixture(5, noise="shared", binarize=127.5, random_state=7).fit(grey)
    assert np.array_equal(ours.means_, its.means_)
    assert np.array_equal(ours.predict(grey), its.predict(grey))
    ours.save(tmp_path / "ours.aog")
    command("cluster", "rows.npy", "--model=ours.aog", "-o", "again", cwd=tmp_path)
    assert (tmp_path / "again/assignments.csv").read_text() == (tmp_path / "out/assignments.csv").read_text()
    with pytest.raises(aog.Error, match=r"BernoulliMixture\.load"):
        aog.load(tmp_path / "ours.aog")


def test_values_that_are_no_bits_are_pointed_out():
    with pytest.warns(aog.AogWarning, match="binarize"):
        aog.BernoulliMixture().fit(ROWS + 1)
    with pytest.raises(aog.Error, match="0 or 1"):
        aog.BernoulliMixture(binarize=None).fit(ROWS * 2)
