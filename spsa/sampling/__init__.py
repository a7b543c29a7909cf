"""The paper's model: its Gibbs sampler, diagnostics and prediction."""
