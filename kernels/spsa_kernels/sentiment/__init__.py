"""The classifier's passes over text, apart from the sampler."""
