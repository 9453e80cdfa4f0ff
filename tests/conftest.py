import signal


def pytest_configure():
    """A shell's background job ignores Ctrl-C, and tests that wait for one would wait for ever."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
