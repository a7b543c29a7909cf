"""Tables in and out: files as people save them become texts, ratings, dates and groups.

source (bytes) -> formats (cells as strings) -> columns (which is which) -> partitions (batches of
the chosen cells) -> reviews, labels and word_lists (values, with every row accounted for).
"""
