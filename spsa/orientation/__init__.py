"""Word sentiment orientation: a lexicon for one domain, from text without ratings or labels."""
