"""Benchmarks. Each is run as a script, apart from the `site_*` modules of scripts/benchmark.py."""
