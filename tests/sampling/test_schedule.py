"""Run lengths, diagnostics, warnings and refusals."""

import _thread
import json
import threading
import warnings
from dataclasses import asdict

import numpy as np
import pytest
from scipy.signal import lfilter

from spsa.core.errors import FitWarning, InputError
from spsa.core.shards import LocalShards
from spsa.sampling import diagnostics, gibbs, shard_steps
from spsa.sampling.gibbs import Documents, Schedule, sample_posterior
from tests.sampling.references import documents_of


def three_topics(observed):
    """Ninety long texts, each in the words of its own class."""
    rng = np.random.default_rng(0)
    texts = [10 * (d % 3) + rng.integers(10, size=100) for d in range(90)]
    return LocalShards([documents_of(texts, [np.roll(observed, d % 3) for d in range(90)])])


def sample(shards, schedule, **options):
    return sample_posterior(shards, 30, 0.2, schedule, 0, **options)


def autoregressive(correlation, n=20_000):
    return lfilter([1], [1, -correlation], np.random.default_rng(0).normal(size=(n, 4, 1)), axis=0)


@pytest.mark.parametrize("correlation", [-0.3, 0, 0.5, 0.95])
def test_effective_sample_size_matches_theory(correlation):
    draws = autoregressive(correlation)
    expected = draws.size * (1 - correlation) / (1 + correlation)
    assert diagnostics.effective_sample_size(draws)[0] == pytest.approx(expected, rel=0.1)
    assert diagnostics.r_hat(draws)[0] == pytest.approx(1, abs=0.01)


def test_r_hat_sees_a_chain_apart_and_a_shared_drift():
    draws = autoregressive(0)
    apart = draws + np.array([0, 0, 0, 2])[:, None]
    assert diagnostics.r_hat(apart)[0] == pytest.approx(np.sqrt(1 + 6 / 7), rel=0.01)
    assert diagnostics.r_hat(draws + np.linspace(0, 2, len(draws))[:, None, None])[0] > 1.1


def test_a_constant_trace_has_converged():
    assert diagnostics.r_hat(np.full((50, 3, 1), 0.1))[0] == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "schedule",
    [Schedule(), Schedule(1), Schedule(burn_in=70), Schedule(n_sweeps=400), Schedule(3, thin=3)],
)
def test_an_automatic_run_converges_and_keeps_what_was_given(schedule):
    report = sample(three_topics([80, 10, 10]), schedule).diagnostics
    assert report.converged
    assert report.chains_agree
    assert report.burn_in == (schedule.burn_in or report.burn_in)
    assert report.n_sweeps == (schedule.n_sweeps or report.n_sweeps)
    assert report.burn_in + report.n_sweeps < 1000
    assert diagnostics.Diagnostics(**json.loads(json.dumps(asdict(report)))) == report


@pytest.mark.filterwarnings("ignore::spsa.core.errors.FitWarning")
def test_an_automatic_run_equals_the_fixed_one_that_it_reports(monkeypatch):
    monkeypatch.setattr(gibbs, "_MOST_DRAWS", (3, 30))  # too few at first, which forces a restart
    shards = three_topics([80, 10, 10])
    automatic = sample(shards, Schedule(thin=2))
    report = automatic.diagnostics
    assert report.burn_in - 6 in gibbs._FIRST_BURN_IN
    fixed = sample(shards, Schedule(4, report.burn_in, report.n_sweeps, 2))
    np.testing.assert_array_equal(fixed.phi, automatic.phi)
    np.testing.assert_array_equal(fixed.theta.values, automatic.theta.values)


@pytest.mark.filterwarnings("ignore::spsa.core.errors.FitWarning")
def test_burn_in_and_thinning_choose_the_sweeps():
    shards = three_topics([80, 10, 10])
    singles = [sample(shards, Schedule(2, n, 1)).word_counts for n in (4, 7)]
    thinned = sample(shards, Schedule(2, 2, 6, thin=3))
    np.testing.assert_allclose(thinned.word_counts, np.mean(singles, axis=0))
    assert set(thinned.diagnostics.r_hat.values()) == {None}
    assert not thinned.diagnostics.converged


@pytest.mark.filterwarnings("error")
def test_weak_labels_still_name_the_classes_in_every_chain():
    phi = sample(three_topics([4.1, 3.1, 3.1]), Schedule(16, 100, 400)).phi
    assert (phi.reshape(3, 3, 10).sum(axis=2).diagonal() > 0.99).all()


@pytest.mark.filterwarnings("error")
def test_chains_that_start_on_the_wrong_names_find_the_right_ones(monkeypatch):
    shards = three_topics([4.1, 3.1, 3.1])
    start, swap = shard_steps.start, np.broadcast_to([1, 2, 0], (2, 4, 3))
    monkeypatch.setattr(shard_steps, "start", lambda *args: shard_steps.rename(start(*args), swap))
    for burn_in, right in (50, False), (100, True):
        phi = sample(shards, Schedule(8, burn_in, 300)).phi
        assert (phi[0, :10].sum() > 0.99) == right


def test_chains_on_permuted_classes_are_reported():
    with pytest.warns(FitWarning, match="disagree on which class"):
        posterior = sample(three_topics([1, 1, 1]), Schedule(8, 100, 100))
    assert not posterior.diagnostics.chains_agree


def test_noise_is_not_taken_for_permuted_classes():
    rng = np.random.default_rng(0)
    for seed in range(60):
        n, n_words = rng.choice([3, 12, 50]), rng.choice([5, 30, 200])
        observed = 1.1 + 7 * np.eye(3)[np.arange(n) % 3]
        shards = LocalShards([documents_of(rng.integers(n_words, size=(n, 6)), observed)])
        with warnings.catch_warnings(action="error"):
            sample_posterior(shards, n_words, rng.choice([0.2, 2]), Schedule(), seed)


def test_a_run_cut_short_is_reported():
    with pytest.warns(FitWarning, match="did not converge in 8 sweeps"):
        sample(three_topics([80, 70, 70]), Schedule(4, 0, 8))


def test_an_automatic_run_stops_at_its_cap():
    with pytest.warns(FitWarning):
        report = sample(three_topics([1, 1, 1]), Schedule(), verbose=False).diagnostics
    assert report.n_sweeps <= gibbs._MOST_DRAWS[-1]


def test_ctrl_c_stops_an_endless_run_and_spoils_nothing():
    shards = LocalShards(three_topics([80, 10, 10]).values * 20, n_jobs=2)
    before = sample(shards, Schedule()).phi
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        sample(shards, Schedule(4, 10**12, 1))
    np.testing.assert_array_equal(sample(shards, Schedule()).phi, before)


def test_progress_shows_when_asked(capsys):
    sample(three_topics([80, 10, 10]), Schedule(), verbose=True)
    assert "Sampling" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "value"),
    [("n_chains", 0), ("n_chains", None), ("burn_in", -1), ("n_sweeps", 0), ("thin", 1.5)],
)
def test_a_bad_schedule_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=name):
        Schedule(**{name: value})


@pytest.mark.parametrize(
    ("tokens", "offsets", "prior", "cause"),
    [
        ([30], [0, 1], [[1, 1, 1]], "Token ids"),
        ([-1], [0, 1], [[1, 1, 1]], "Token ids"),
        ([0], [0, 2], [[1, 1, 1]], "offsets"),
        ([0], [0, 2, 1], [[1, 1, 1]] * 2, "offsets"),
        ([0], [0, 1], [[1, 0, 1]], "prior"),
        ([0], [0, 1], [[1, np.nan, 1]], "prior"),
        ([0], [0, 1], [[1, 1, 1]] * 2, "prior"),
    ],
)
def test_arrays_that_the_kernels_could_not_trust_are_refused(tokens, offsets, prior, cause):
    with pytest.raises(InputError, match=cause):
        sample(LocalShards([Documents(tokens, offsets, prior)]), Schedule())


@pytest.mark.parametrize("beta", [0, -1, np.nan, np.inf, "2"])
def test_a_bad_beta_is_refused(beta):
    with pytest.raises(InputError, match="beta"):
        sample_posterior(three_topics([8, 1, 1]), 30, beta, Schedule(), 0)
