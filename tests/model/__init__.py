"""A second implementation of policies and plans, and generators that feed it and the product the same input.

The interpreter (`access`, `terms`, `interpreter`) is nested loops over lists of dicts. It shares nothing with the
binder or the SQL writer, and it does not validate: it gives the meaning of a plan that the product accepted.
"""
