"""Shows that the tests fail when a guard is gone. `python -m mutants --help` says how."""
