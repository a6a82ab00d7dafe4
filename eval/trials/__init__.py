"""Measures whether a model can write plans when it sees only the tool definitions and the tools' replies."""
