# Tests and linters.
