"""Problems and strengths: what many reviews say in different words. See docs/problems.md."""
