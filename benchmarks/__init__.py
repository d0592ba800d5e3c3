"""The speed benchmark: `python3 -m benchmarks --help`. docs/speed.md has its results."""
