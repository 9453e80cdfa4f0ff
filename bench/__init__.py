"""Measures stiction against other engines. docs/benchmarks.md gives the rules."""
