"""The only code that joins the steps: reading, training, scoring and writing."""
