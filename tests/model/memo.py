"""Keeps results that many plans of one world would each work out again."""

import functools


def remembered(size):
    """Like `functools.cache`, but a dict counts by its identity. Neither it nor the result may change afterwards."""

    def decorate(function):
        known = {}

        @functools.wraps(function)
        def wrapper(*args):
            key = tuple([id(arg) if type(arg) is dict else arg for arg in args])
            if key not in known:
                if len(known) >= size:
                    known.clear()
                # The arguments are kept, so that no other dict can take their identity.
                known[key] = (function(*args), args)
            return known[key][0]

        return wrapper

    return decorate
