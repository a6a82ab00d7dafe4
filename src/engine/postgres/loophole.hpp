#pragma once

#include "functions/pattern.hpp"

namespace querygate::postgres {

/// Why row security does not decide on every row that the current role reads from the table or view whose oid is `$0`.
/// Null if it does. A policy is checked with it as it loads, and a view again in each statement.
inline constexpr Pattern loophole_in =
    "(WITH RECURSIVE beneath(rel) AS (SELECT CAST($0 AS oid) UNION SELECT d.refobjid FROM beneath b "
    "JOIN pg_catalog.pg_rewrite w ON w.ev_class = b.rel AND w.ev_type = '1' JOIN pg_catalog.pg_depend d "
    "ON d.classid = 'pg_rewrite'::regclass AND d.objid = w.oid AND d.refclassid = 'pg_class'::regclass) "
    "SELECT coalesce(min(CASE "
    "WHEN c.relkind = 'm' THEN format('the materialized view %I holds what its owner saw', c.relname) "
    "WHEN c.relkind <> 'v' THEN CASE WHEN row_security_active(c.oid) THEN NULL "
    "WHEN NOT c.relrowsecurity THEN format('it is not enabled on %I', c.relname) "
    "WHEN (SELECT rolsuper OR rolbypassrls FROM pg_catalog.pg_roles WHERE rolname = current_user) "
    "THEN format('the role %I is a superuser or has BYPASSRLS', current_user) "
    "ELSE format('the role %I owns %I, which lacks FORCE ROW LEVEL SECURITY', current_user, c.relname) END "
    "WHEN NOT EXISTS (SELECT FROM pg_options_to_table(c.reloptions) "
    "WHERE CASE WHEN option_name = 'security_invoker' THEN CAST(option_value AS boolean) END) "
    "THEN format('the view %I runs as its owner, since it lacks security_invoker', c.relname) "
    "ELSE (SELECT format('the view %I calls %I, which runs as its owner', c.relname, min(f.proname::text)) "
    "FROM pg_catalog.pg_rewrite w JOIN pg_catalog.pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = "
    "w.oid "
    "AND d.refclassid = 'pg_proc'::regclass JOIN pg_catalog.pg_proc f ON f.oid = d.refobjid AND f.prosecdef "
    "WHERE w.ev_class = c.oid HAVING count(*) > 0) END), "
    "CASE WHEN bool_and(c.relkind = 'v') IS NOT FALSE THEN 'the view reads no table that has it' END) "
    "FROM beneath b JOIN pg_catalog.pg_class c ON c.oid = b.rel)";

/// SQL has no way to raise an error, so a guard reads a text that starts like this as a boolean.
inline constexpr std::string_view guard_failure_start = "Row security is not in force: ";

}  // namespace querygate::postgres
