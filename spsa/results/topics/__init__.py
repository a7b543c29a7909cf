"""What reviews talk about, such as "breakfast", and what they say of it. See docs/topics.md."""
