"""Kernels of the Gibbs sampler and of prediction from its word distributions."""
