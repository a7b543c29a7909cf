"""The scored reviews as tables, and what can be asked of them."""
