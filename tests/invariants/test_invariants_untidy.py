"""The promises of docs/threat-model.md on databases that are stored untidily. `-v` prints the counts.

Each plan goes four times through one connection, with changing callers and values, over tiny, small and large tables.
"""

from model.fixtures import holds, pair  # noqa: F401

# ruff: noqa: F811


def test_2_a_view_gives_its_own_rows_every_time(holds, engine):
    # MySQL answers wrongly only for a few of the shapes and sizes.
    holds("2-views", 3 if engine == "mysql" else 1)


def test_2_keys_that_look_alike_stay_apart(holds):
    holds("2-keys", 0.8)


def test_7_untidy_tables_give_the_models_rows(holds):
    holds("7-untidy", 1)


def test_12_an_unreadable_value_never_widens_a_scope(holds):
    holds("12-cells", 1.5)


def test_12_a_retyped_column_never_widens_a_scope(holds):
    holds("12-retyped", 0.1, least=1)


def test_12_a_dropped_or_renamed_column_never_widens_a_scope(holds):
    holds("12-lost", 0.07, least=1)


def test_14_a_long_list_owes_nothing_to_the_last(holds):
    holds("14-lists", 0.3)
