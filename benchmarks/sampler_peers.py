"""Other samplers of the same model: JAGS, and a plain collapsed Gibbs sampler in Numba.

Each returns draws of θ and φ, so that every sampler's mixing is judged on the same trace.
"""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np

from benchmarks.sampler_workloads import ALPHA, Workload

# The paper's Figure 5, over a flat list of tokens.
_JAGS_MODEL = """
model {
  for (d in 1:D) {
    theta[d, 1:3] ~ ddirch(alpha)
    sd[d, 1:3] ~ dmulti(theta[d, 1:3], 10)
  }
  for (n in 1:N) {
    sw[n] ~ dcat(theta[document[n], 1:3])
    w[n] ~ dcat(phi[sw[n], 1:V])
  }
  for (k in 1:3) {
    phi[k, 1:V] ~ ddirch(beta)
  }
}
"""

# JAGS has no clock, so the files "began" and "ended" are written for their times.
_JAGS_SCRIPT = """
model in "model"
data in "data"
compile, nchains(1)
parameters in "start"
initialize
update {burn_in}
monitor theta
monitor phi
parameters to "began"
update {n_sweeps}
parameters to "ended"
coda theta, stem("theta")
coda phi, stem("phi")
exit
"""


class Draw(NamedTuple):
    theta: np.ndarray  # (D, 3)
    phi: np.ndarray  # (3, V)
    seconds: float  # of the sweep alone


def log_likelihood(work: Workload, draw: Draw) -> float:
    """log p(words | θ, φ)."""
    return _log_likelihood(work.documents.tokens, work.documents.offsets, draw.theta, draw.phi)


@numba.njit
def _log_likelihood(tokens, offsets, theta, phi):
    total = 0.0
    for d in range(len(theta)):
        for w in tokens[offsets[d] : offsets[d + 1]]:
            total += np.log(
                theta[d, 0] * phi[0, w] + theta[d, 1] * phi[1, w] + theta[d, 2] * phi[2, w]
            )
    return total


def jags_chain(work: Workload, burn_in: int, n_sweeps: int, seed: int = 0) -> Iterator[Draw]:
    """One chain of S-PSA. The workload must have the published priors."""
    documents, n_words, rows = work.documents, work.n_words, work.token_documents
    n_documents = len(documents.prior)
    observed = np.rint(documents.prior - ALPHA).astype(int)
    data = _r_dump(
        D=n_documents,
        N=len(rows),
        V=n_words,
        alpha=[ALPHA] * 3,
        beta=[work.beta] * n_words,
        document=rows + 1,
        w=documents.tokens + 1,
    )
    data += f"sd <- structure({_r_vector(observed.T)}, .Dim = c({n_documents}, 3))\n"
    start = _r_dump(sw=observed.argmax(axis=1)[rows] + 1)
    start += f'".RNG.name" <- "base::Mersenne-Twister"\n".RNG.seed" <- {seed + 1}\n'
    script = _JAGS_SCRIPT.format(burn_in=burn_in, n_sweeps=n_sweeps)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in {
            "model": _JAGS_MODEL,
            "data": data,
            "start": start,
            "run": script,
        }.items():
            (folder / file).write_text(text)
        done = subprocess.run(["jags", "run"], cwd=folder, capture_output=True, text=True)
        if not (folder / "phichain1.txt").exists():
            raise RuntimeError(f"JAGS failed:\n{done.stdout}{done.stderr}")
        seconds = (folder / "ended").stat().st_mtime - (folder / "began").stat().st_mtime
        theta = np.loadtxt(folder / "thetachain1.txt", usecols=1).reshape(3, n_documents, -1)
        phi = np.loadtxt(folder / "phichain1.txt", usecols=1).reshape(n_words, 3, -1)
    for sweep in range(n_sweeps):
        yield Draw(theta[..., sweep].T.copy(), phi[..., sweep].T.copy(), seconds / n_sweeps)


def _r_vector(values) -> str:
    return f"c({', '.join(map(str, np.ravel(values).tolist()))})"


def _r_dump(**variables) -> str:
    return "".join(f"{name} <- {_r_vector(values)}\n" for name, values in variables.items())


def collapsed_chain(work: Workload, burn_in: int, n_sweeps: int, seed: int = 0) -> Iterator[Draw]:
    """One chain. It has no need of θ and φ, so drawing them is not counted in its time."""
    rng = np.random.default_rng(seed)
    documents, rows = work.documents, work.token_documents
    classes = documents.prior.argmax(axis=1)[rows].astype(np.int8)
    by_document, by_word = documents.prior.astype(float), np.full((work.n_words, 3), work.beta)
    np.add.at(by_document, (rows, classes), 1)
    np.add.at(by_word, (documents.tokens, classes), 1)
    state = classes, by_document, by_word, by_word.sum(axis=0)
    for sweep in range(burn_in + n_sweeps):
        start = time.perf_counter()
        _collapsed_sweep(documents.tokens, documents.offsets, rng.random(len(rows)), *state)
        seconds = time.perf_counter() - start
        if sweep >= burn_in:
            theta, phi = rng.standard_gamma(by_document), rng.standard_gamma(by_word.T)
            yield Draw(
                theta / theta.sum(1, keepdims=True), phi / phi.sum(1, keepdims=True), seconds
            )


@numba.njit(error_model="numpy")
def _collapsed_sweep(tokens, offsets, uniforms, classes, by_document, by_word, by_class):
    for d in range(len(by_document)):
        for n in range(offsets[d], offsets[d + 1]):
            w, k = tokens[n], classes[n]
            by_document[d, k] -= 1
            by_word[w, k] -= 1
            by_class[k] -= 1
            first = by_document[d, 0] * by_word[w, 0] / by_class[0]
            second = first + by_document[d, 1] * by_word[w, 1] / by_class[1]
            pick = uniforms[n] * (second + by_document[d, 2] * by_word[w, 2] / by_class[2])
            k = classes[n] = (pick > first) + (pick > second)
            by_document[d, k] += 1
            by_word[w, k] += 1
            by_class[k] += 1
