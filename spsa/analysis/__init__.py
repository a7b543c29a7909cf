"""From a review export to a folder of answers that can be searched."""
