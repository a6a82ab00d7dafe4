"""Worlds whose storage is generated too: views, collations, indexes, sizes, and cells that do not fit their type.

Three resources with the same columns form a chain, `notes` to `projects` to `teams`. A trial is a series of requests
through one connection. The meaning of a request comes from the same interpreter as elsewhere.
"""
