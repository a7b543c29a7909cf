"""Word lists that other installed packages carry."""

from importlib.util import find_spec
from pathlib import Path


def package_file(package: str, name: str) -> str:
    # Found without importing the package: TextBlob would load NLTK, which takes longer than a fit.
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"spsa reads a word list from {package}, which is not installed.")
    return (Path(spec.origin).parent / name).read_text(encoding="utf-8")
