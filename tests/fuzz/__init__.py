"""libFuzzer targets for the parsers. See docs/testing.md."""
