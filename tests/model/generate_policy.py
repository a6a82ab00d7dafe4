"""Policies over the tables of `schema`."""

import copy
from dataclasses import replace
from datetime import date
from decimal import Decimal

from .clock import BUCKETS
from .operators import COMPARISONS
from .schema import PRIORITIES, STATUSES, TABLES, ZONES

NULL_TESTS = ["is_null", "is_not_null"]
EQUALITY = ["=", "!=", "in", "not_in", *NULL_TESTS]
ORDERING = [*COMPARISONS, "in", "not_in", "between", *NULL_TESTS]
OPERATORS_FOR = {
    **dict.fromkeys(["int", "num", "ratio", "date", "time", "clock", "label", "year"], ORDERING),
    **dict.fromkeys(["enum", "uuid"], EQUALITY),
    "contact": [*EQUALITY, "like"],
    "text": [*ORDERING, "like"],
    "loose": ["like", *NULL_TESTS],
    "bool": ["=", "!=", *NULL_TESTS],
    "period": [*COMPARISONS, *NULL_TESTS],
    "approx": NULL_TESTS,
}
COUNTS = ["count", "count_distinct"]
AGGREGATES_FOR = {
    **dict.fromkeys(["int", "num", "ratio"], ["sum", "avg", "min", "max", *COUNTS]),
    **dict.fromkeys(["text", "date", "time", "clock", "label", "year", "contact"], ["min", "max", *COUNTS]),
    **dict.fromkeys(["enum", "bool", "uuid"], COUNTS),
    **dict.fromkeys(["loose", "approx", "period"], ["count"]),
}
UNLISTED = {"deleted_at", "owner"}


def test(column, operator, value=None):
    return {"column": column, "operator": operator} | ({} if value is None else {"value": value})


def group(operator, *conditions):
    return {"operator": operator, "conditions": list(conditions)}


def call(function, *columns):
    return {"function": function, "args": [{"column": c} if isinstance(c, str) else {"value": c} for c in columns]}


def related(path, operator, filters=None):
    return {"relation": path, "operator": operator} | ({"filters": group("and", filters)} if filters else {})


def to(resource, own, other, **settings):
    return {"resource": resource, "match": {own: other}, **settings}


def linked(resource, own, other):
    return {"resource": resource, "many": True, "via": {"resource": "invoice_tags", "from": own, "to": other}}


RELATIONS = {
    "customers": {
        "invoices": to("invoices", "id", "customer_id", many=True),
        "referrer": to("customers", "referrer_id", "id"),
        "comments": to("comments", "id", "subject_id", many=True, scope=test("subject_type", "=", "customer")),
    },
    "invoices": {
        "customer": to("customers", "customer_id", "id"),
        "lines": to("lines", "id", "invoice_id", many=True),
        "tags": linked("tags", {"id": "invoice_id"}, {"tag_id": "id"}),
        "comments": to("comments", "id", "subject_id", many=True, scope=test("subject_type", "=", "invoice")),
    },
    "lines": {"invoice": to("invoices", "invoice_id", "id"), "product": to("products", "product_id", "id")},
    "products": {"lines": to("lines", "id", "product_id", many=True)},
    "tags": {"invoices": linked("invoices", {"id": "tag_id"}, {"invoice_id": "id"})},
    "invoice_tags": {"invoice": to("invoices", "invoice_id", "id")},
    "comments": {
        "invoice": to("invoices", "subject_id", "id", when=test("subject_type", "=", "invoice")),
        "customer": to("customers", "subject_id", "id", when=test("subject_type", "=", "customer")),
    },
}
# Relations that no scope below needs, so that a policy can do without them.
HIDEABLE_RELATIONS = {"referrer", "comments", "tags"}
HIDEABLE_RESOURCES = {"comments", "tags"}

# Each is (kind, term).
COMPUTED = {
    "invoices": {
        "net": ("num", call("subtract", "total", "tax")),
        "issued_year": ("int", call("year", "issued")),
        "buyers_region": ("text", {"column": "customer.region"}),
    },
    "lines": {"amount": ("num", call("multiply", "quantity", "price"))},
    "customers": {
        "allowance": ("num", call("coalesce", "credit", 0)),
        "email_length": ("int", call("length", "email")),
        "joined_day": ("int", call("day_of_year", "joined")),
        "seen_month": ("int", call("month", "seen")),
    },
}
MEASURES = {
    "invoices": {
        "revenue": ("num", {"function": "sum", "column": "total", "filters": group("and", test("paid", "=", True))}),
        "invoice_count": ("int", {"function": "count"}),
    },
    "customers": {"phones": ("int", {"function": "count_distinct", "column": "phone"})},
    "lines": {"turnover": ("num", {"function": "sum", "args": [call("multiply", "quantity", "price")]})},
}

ADMIN = {"caller": "roles", "operator": "contains", "value": "admin"}
SUPPORT = {"caller": "roles", "operator": "contains", "value": "support"}
VISIBILITY = [
    SUPPORT,
    group("or", SUPPORT, ADMIN),
    group("not", ADMIN),
    {"caller": "level", "operator": "in", "value": [2, 3]},
    group("not", {"caller": "level", "operator": "=", "value": 1}),
]
TENANT = test("tenant_id", "=", {"caller": "tenant_id"})
BY_TENANT = [
    TENANT,
    TENANT,
    test("tenant_id", "in", {"caller": "tenants"}),
    group("or", ADMIN, TENANT),
    group("or", TENANT, test("tenant_id", "is_null")),
    group("not", test("tenant_id", "!=", {"caller": "tenant_id"})),
    test("tenant_id", "between", [0, {"caller": "tenant_id"}]),
]
THROUGH_INVOICE = {"through": "invoice"}
SCOPES = {
    "customers": [*BY_TENANT, related("invoices", "any", TENANT), related("invoices", "all", TENANT)],
    "invoices": [
        *BY_TENANT,
        {"through": "customer"},
        test("owner", "=", {"caller": "name"}),
        group("or", test("owner", "starts_with", {"caller": "name"}), test("status", "in", ["paid", "sent"])),
        group("and", TENANT, group("or", test("issued", ">=", {"caller": "since"}), test("paid", "=", True))),
        group("or", test("customer.tenant_id", "=", {"caller": "tenant_id"}), test("created", "within", "this_month")),
        group("and", TENANT, related("lines", "none", test("quantity", "<", 0))),
        group("or", test("owner", "in", ["Ann", "bob"]), related("lines.product", "any", TENANT)),
    ],
    "lines": [
        *[THROUGH_INVOICE] * 3,
        group("or", THROUGH_INVOICE, test("quantity", ">", 3)),
        group("and", THROUGH_INVOICE, {"through": "product"}),
        test("invoice.tenant_id", "=", {"caller": "tenant_id"}),
    ],
    "products": [*BY_TENANT, "public", "public"],
    "tags": [*BY_TENANT, "public"],
    "invoice_tags": [*[THROUGH_INVOICE] * 3, TENANT, "public", group("or", ADMIN, THROUGH_INVOICE)],
    "comments": [*BY_TENANT, *[group("or", THROUGH_INVOICE, {"through": "customer"})] * 3, "none"],
}


def some(random, items, chance=0.7):
    return [item for item in items if random.random() < chance]


def listed_grants(random, field):
    grants = {
        "open": False,
        "filterable": some(random, OPERATORS_FOR[field.kind]),
        "aggregatable": some(random, COUNTS if field.is_key else AGGREGATES_FOR[field.kind]),
        "sortable": random.random() < 0.7,
        "groupable": random.random() < 0.7,
    }
    if field.kind in ("date", "time") and grants["groupable"]:
        grants["groupable_by"] = some(random, BUCKETS)
    return {key: value for key, value in grants.items() if value != []}


def mask_for(name, field):
    return "year" if field.kind in ("date", "time") else {"email": "email", "phone": "last_4"}.get(name)


def takes_thresholds(name, field):
    return field.kind in ("int", "num", "date", "time") and not field.is_key and name != "tenant_id"


def thresholds(random, field):
    def spelled(value):
        return value.isoformat() if isinstance(value, date) else float(value) if isinstance(value, Decimal) else value

    values = [spelled(value) for value in random.sample(sorted(set(field.pool)), 2)]
    return {"filterable": some(random, ORDERING) or [">"], "filter_values": values}


def usual_grants(random, field, is_open):
    return {} if is_open and (field.is_key or random.random() < 0.9) else listed_grants(random, field)


def concealing_grants(random, name, field, is_open):
    """A column without variants, or one variant."""
    mask = mask_for(name, field)
    if not mask or (takes_thresholds(name, field) and random.random() < 0.3):
        return thresholds(random, field)
    return {"mask": mask} | usual_grants(random, replace(field, kind="year") if mask == "year" else field, is_open)


def concealed_column(random, name, field, is_open):
    """Some caller reads it whole, or the terms that compute with it would not load."""
    concealed = concealing_grants(random, name, field, is_open)
    if "mask" in concealed and random.random() < 0.25:
        return concealed
    variants = [concealed, usual_grants(random, field, is_open)]
    variants += [concealing_grants(random, name, field, is_open)] * (random.random() < 0.4)
    random.shuffle(variants)
    rules = random.sample(VISIBILITY, len(variants))
    variants = [{"when": rule} | variant for rule, variant in zip(rules, variants, strict=True)]
    if random.random() < 0.7:
        del variants[-1]["when"]
    return {"variants": variants}


def generate_column(random, name, field, is_open, hiding, concealing):
    if name == "api_token":
        return {}
    if name == "margin":
        return {"selectable": False, "filterable": [">", "<"], "sortable": True, "aggregatable": ["count"]}
    chance = 0.5 if field.kind == "contact" else 0.12 if mask_for(name, field) else 0.05 * takes_thresholds(name, field)
    if random.random() < chance * concealing:
        column = concealed_column(random, name, field, is_open)
    else:
        column = usual_grants(random, field, is_open)
    column |= field.settings
    if field.kind in ("enum", "label"):
        column["enum"] = STATUSES if field.kind == "enum" else PRIORITIES
    if name in ("name", "weight", "created", "stars") and random.random() < 0.3:
        column["as"] = f"{name}_shown"
    if not field.is_key and random.random() < 0.08 * hiding:
        column["visible_when"] = random.choice(VISIBILITY)
    return column


def generate_resource(random, name, is_open, hiding, concealing):
    fields = {column: field for column, field in TABLES[name].items() if column not in UNLISTED}
    resource = {
        "description": f"The {name}.",
        "open": is_open,
        "root": name != "invoice_tags",
        "scope": random.choice(SCOPES[name]),
        "columns": {
            column: generate_column(random, column, field, is_open, hiding, concealing)
            for column, field in fields.items()
        },
        "relations": copy.deepcopy(RELATIONS[name]),
    }
    for section, terms in [("computed", COMPUTED), ("measures", MEASURES)]:
        resource[section] = {key: {"term": term} for key, (_, term) in terms.get(name, {}).items() if is_open}
        for spec in some(random, resource[section].values(), 0.15 * hiding):
            spec["visible_when"] = random.choice(VISIBILITY)
    if random.random() < 0.75:
        resource["soft_delete"] = "deleted_at"
    if name in HIDEABLE_RESOURCES and random.random() < 0.2 * hiding:
        resource["visible_when"] = random.choice(VISIBILITY)
    for key, relation in resource["relations"].items():
        if key in HIDEABLE_RELATIONS and random.random() < 0.15 * hiding:
            relation["visible_when"] = random.choice(VISIBILITY)
        if key in ("referrer", "comments", "tags") and random.random() < 0.2:
            relation["with_deleted"] = True
        if "via" in relation and random.random() < 0.3:
            relation["via"]["scope"] = test("strength", ">", 0)
    return resource


def generate_policy(random, openness, hiding=1, concealing=1):
    """`openness` is the chance that a resource is open.

    `hiding` scales the chance of `visible_when`, and `concealing` that of masks, `filter_values` and variants.
    """
    policy = {
        "version": 1,
        "timezone": random.choice([*ZONES, {"caller": "zone"}, {"caller": "zone"}]),
        "caller": {
            **{"tenant_id": "integer", "tenants": ["integer"], "name": "string", "roles": ["string"]},
            **{"since": "date", "zone": "string", "level": "integer", "week": "string", "fiscal": "string"},
        },
        "limits": {"relation_depth": 9, "filter_depth": 10, "filter_nodes": 200, "max_result_bytes": 10**7},
        "resources": {
            name: generate_resource(random, name, random.random() < openness, hiding, concealing) for name in TABLES
        },
    }
    if random.random() < 0.6:
        policy["calendar"] = {
            "week_starts": random.choice(["sunday", "saturday", {"caller": "week"}]),
            "year_starts": random.choice(["february", "april", {"caller": "fiscal"}]),
        }
    if random.random() < 0.6:
        policy["cursor_secret"] = "a secret for tests only"
    return copy.deepcopy(policy)
