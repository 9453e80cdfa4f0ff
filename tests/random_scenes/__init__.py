"""Random valid scenes, and the laws that every run of one must keep. See docs/testing.md."""
