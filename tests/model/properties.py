"""Every generated property, under the number of its invariant."""

from functools import partial

from . import check_concealment as concealment
from . import check_look_ups as look_ups
from . import check_prepared as prepared
from . import check_requests as requests
from . import check_rows as rows
from . import check_secrecy as secrecy
from .campaign import Property
from .trials import granted_plans
from .untidy.properties import UNTIDY_PROPERTIES

TIDY_PROPERTIES = {
    "1": Property(partial(granted_plans, concealing=5), requests.needs_its_grants),
    "2": Property(secrecy.disturbed_worlds, secrecy.unaffected_by_other_rows),
    "2-terms": Property(secrecy.extreme_worlds, rows.runs_or_is_refused),
    "2-values": Property(look_ups.patient(secrecy.disturbed_worlds), look_ups.blind_to_the_twin),
    "3-values": Property(look_ups.patient(secrecy.hiding_worlds), look_ups.blind_to_the_hidden),
    "15-values": Property(look_ups.patient(secrecy.secret_worlds), look_ups.blind_to_the_twin),
    "15-masked-values": Property(look_ups.patient(concealment.concealing_worlds), look_ups.blind_to_the_twin),
    "3": Property(secrecy.hiding_worlds, secrecy.as_if_absent),
    "4": Property(granted_plans, requests.same_statement),
    "5": Property(granted_plans, requests.parsed_strictly),
    "6": Property(rows.mutants, rows.runs_or_is_refused),
    "7": Property(granted_plans, rows.right_rows),
    "7-terms": Property(rows.many_terms, rows.right_rows),
    "8": Property(rows.predicates, rows.partitions),
    "9": Property(rows.doubled_branches, rows.never_inflated),
    "11-rows": Property(granted_plans, rows.limits_hold),
    "11-bytes": Property(rows.small_budgets, rows.budget_holds),
    "11-exports": Property(rows.exporting_worlds, rows.exported_whole),
    "12": Property(granted_plans, requests.fails_closed),
    "13": Property(rows.mutants, secrecy.discloses_nothing),
    "14": Property(rows.interleaved_callers, rows.own_authority),
    "14-prepared": Property(granted_plans, prepared.prepared_alike),
    "15": Property(secrecy.secret_worlds, secrecy.keeps_secrets),
    "15-masks": Property(concealment.concealing_worlds, concealment.conceals_the_rest),
}
PROPERTIES = TIDY_PROPERTIES | UNTIDY_PROPERTIES
