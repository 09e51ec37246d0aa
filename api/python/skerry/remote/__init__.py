"""Client(url): calls that go to a daemon over HTTP."""
