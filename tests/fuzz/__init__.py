"""libFuzzer targets for every parser that querygate has of its own. `python -m fuzz --help` says how to run them."""
