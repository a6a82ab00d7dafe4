#!/bin/sh
# Makes invoices.db beside this script, then answers a few questions as two tenants.
set -eu
querygate=$(cd "${QUERYGATE_BUILD:-$(dirname "$0")/../../build}" && pwd)/querygate
cd "$(dirname "$0")"
rm -f invoices.db audit.jsonl
sqlite3 -bail invoices.db <schema.sql

# ask TENANT PLAN QUESTION
ask() {
  printf '\nTenant %s asks: %s\n' "$1" "$3"
  printf '$ querygate query %s --caller '\''{"tenant_id": %s}'\''\n' "$2" "$1"
  "$querygate" query "$2" --caller "{\"tenant_id\": $1}" --prompt "$3" --format table
}

ask 1 plans/revenue_by_month.json 'What did we earn each month?'
ask 2 plans/revenue_by_month.json 'What did we earn each month?'
ask 1 plans/units_by_product_type.json 'How many units of each product type did we invoice?'

status=0
ask 1 refused.json 'Who owes us money?' || status=$?
[ "$status" -eq 1 ]
printf '\nThe plan had two mistakes. The agent mends both from that one reply.\n'
ask 1 plans/unpaid_by_customer.json 'Who owes us money?'

printf '\nEach request is in %s/audit.jsonl.\n' "$PWD"
