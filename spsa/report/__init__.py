"""The report: one HTML file that carries its own data, style and search."""
