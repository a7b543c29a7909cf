"""From code points to token ids and sentences."""
