"""The demo's data. The hotels and reviews are invented, and the sentences are model-labelled.

A language model wrote both files. They show what spsa does; no accuracy claim rests on them.
"""

from pathlib import Path

# hotel, date, rating, title, review, traveller: 280 reviews of four hotels in 2024 and 2025.
# Corvane Central is a building site from September 2024 to March 2025, the lift of the Gullhaven
# Bay Hotel fails from July 2025 on, and a few reviews contradict their stars.
REVIEWS = Path(__file__).with_name("reviews.csv")
# text, label: 150 sentences of those reviews.
LABELS = Path(__file__).with_name("labels.csv")
