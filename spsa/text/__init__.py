"""From strings to the one corpus of flat arrays that every model reads."""
