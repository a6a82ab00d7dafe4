#include "engine/postgres/row_security.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "engine/catalog_rows.hpp"
#include "engine/postgres/loophole.hpp"
#include "engine/postgres/setting_finder.hpp"
#include "sql/fragment.hpp"
#include "value/text.hpp"

namespace querygate::postgres {
namespace {

/// For each relation in $1, the tables beneath it whose row security binds whoever reads them, each with the policies
/// that apply. A view reads as its owner, unless it says otherwise.
constexpr const char* binding_policies = R"(
  WITH RECURSIVE me AS (SELECT oid FROM pg_catalog.pg_roles WHERE rolname = current_user),
  reach(root, rel, reader) AS (
    SELECT CAST(listed AS oid), CAST(listed AS oid), me.oid FROM jsonb_array_elements_text($1::jsonb) listed, me
    UNION
    SELECT x.root, d.refobjid,
           CASE WHEN (SELECT option_value::boolean FROM pg_options_to_table(v.reloptions) WHERE option_name = 'security_invoker')
             THEN me.oid ELSE v.relowner END
    FROM me, reach x JOIN pg_catalog.pg_class v ON v.oid = x.rel AND v.relkind = 'v'
    JOIN pg_catalog.pg_rewrite w ON w.ev_class = v.oid AND w.ev_type = '1'
    JOIN pg_catalog.pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = w.oid
      AND d.refclassid = 'pg_class'::regclass AND d.refobjid <> v.oid)
  SELECT x.root, c.oid, c.relname, a.rolname,
         x.root = c.oid AND pg_relation_size(c.oid) > 0
           AND (pg_stat_get_live_tuples(c.oid) > 0 OR pg_stat_get_dead_tuples(c.oid) = 0),
         p.polname, p.polpermissive, pg_get_expr(p.polqual, p.polrelid)
  FROM reach x JOIN pg_catalog.pg_class c ON c.oid = x.rel AND c.relrowsecurity
  JOIN pg_catalog.pg_roles a ON a.oid = x.reader AND NOT a.rolsuper AND NOT a.rolbypassrls
  LEFT JOIN pg_catalog.pg_policy p ON p.polrelid = c.oid AND p.polcmd IN ('r', '*') AND p.polqual IS NOT NULL
    AND EXISTS (SELECT FROM unnest(p.polroles) g WHERE CASE WHEN g = 0 THEN true ELSE pg_has_role(a.oid, g, 'USAGE') END)
  WHERE c.relforcerowsecurity OR NOT pg_has_role(a.oid, c.relowner, 'USAGE') ORDER BY p.polname)";

/// The policies that bind each role which this account may take, with the likeliest role of an application first.
constexpr const char* policies_by_role = R"(
  SELECT CASE WHEN a.rolname <> current_user THEN a.rolname END, pg_get_expr(p.polqual, p.polrelid)
  FROM pg_catalog.pg_roles a, pg_catalog.pg_policy p JOIN pg_catalog.pg_class c ON c.oid = p.polrelid AND c.relrowsecurity
  WHERE pg_has_role(a.oid, 'MEMBER') AND NOT a.rolsuper AND NOT a.rolbypassrls AND a.rolname !~ '^pg_'
    AND p.polcmd IN ('r', '*') AND p.polqual IS NOT NULL AND has_any_column_privilege(a.oid, c.oid, 'SELECT')
    AND (c.relforcerowsecurity OR NOT pg_has_role(a.oid, c.relowner, 'USAGE'))
    AND EXISTS (SELECT FROM unnest(p.polroles) g WHERE CASE WHEN g = 0 THEN true ELSE pg_has_role(a.oid, g, 'USAGE') END)
  ORDER BY a.rolname <> 'authenticated', a.rolname <> current_user, count(*) OVER (PARTITION BY a.oid) DESC, a.rolname)";

struct RowPolicy {
  std::string name;
  bool permits;
  std::string condition;
};

struct BoundTable {
  std::string name;
  std::string reader;
  bool has_rows = false;
  std::vector<RowPolicy> policies;
};

/// The policies that can keep a row from the reader. Beside one that permits all, no other permission matters.
std::vector<RowPolicy> deciding_policies(const BoundTable& table) {
  const auto permits_all = [](const RowPolicy& policy) { return policy.permits && policy.condition == "true"; };
  const bool is_open = std::ranges::any_of(table.policies, permits_all);
  std::vector<RowPolicy> deciding = table.policies;
  std::erase_if(deciding,
                [&](const RowPolicy& policy) { return policy.condition == "true" || (is_open && policy.permits); });
  return deciding;
}

/// Empty if the policies can serve.
Result<std::string> find_obstacle(Connection& connection, const Session& session, const BoundTable& table,
                                  const SettingFinder& finder) {
  const auto admits = [](const RowPolicy& policy) { return policy.permits && policy.condition != "false"; };
  if (std::ranges::none_of(table.policies, admits))
    return fmt::format("no policy on {} admits the role {}", quote(table.name), quote(table.reader));
  for (const RowPolicy& policy : deciding_policies(table)) {
    const std::string kept = session.settings.is_null() ? "" : finder.immutable_reader_in(policy.condition);
    if (!kept.empty()) {
      return fmt::format(
          "the policy {} on {} calls {}, which reads a setting and is declared IMMUTABLE, so one "
          "caller could get another's result. Declare it STABLE",
          quote(policy.name), quote(table.name), quote(kept));
    }
    const std::set<std::string> settings = finder.settings_in(policy.condition);
    const auto is_read = [&](const Json::Member& set) {
      return settings.contains(lower(set.key)) || settings.contains("");
    };
    bool served = settings.empty() || std::ranges::any_of(session.settings.members(), is_read);
    for (const std::string& setting : served ? std::set<std::string>() : settings) {
      const Status asked = for_each_row(connection, {"SELECT current_setting($1, true)", {setting}},
                                        [&](TextRow& row) { served = served || !row[0].empty(); });
      if (!asked) return asked.error();
    }
    if (served) continue;
    return fmt::format("the policy {} on {} reads {}, which querygate does not set", quote(policy.name),
                       quote(table.name),
                       settings.rbegin()->empty() ? "a setting" : "the setting " + quote(*settings.rbegin()));
  }
  return std::string();
}

Status read_loopholes(Connection& connection, const std::vector<std::string>& oids,
                      const std::map<std::string, CatalogTable*>& tables) {
  Parameters parameters;
  const Sql text = sql("SELECT listed, $0 FROM jsonb_array_elements_text($1::jsonb) listed",
                       sql(loophole_in, sql("listed")), parameters.add(Json::list(oids).dump()));
  return for_each_row(connection, parameters.finish(text, Placeholder::dollar_number), [&](TextRow& row) {
    RowSecurity& security = tables.at(row[0])->row_security;
    security.binds = security.is_open = row[1].empty();
    security.loophole = std::move(row[1]);
  });
}

}  // namespace

Result<std::optional<UsualSession>> guess_session(Connection& connection) {
  std::vector<TextRow> policies;
  const Status listed = for_each_row(connection, {policies_by_role}, [&](TextRow& row) { policies.push_back(row); });
  if (!listed) return listed.error();
  if (policies.empty()) return std::optional<UsualSession>();
  const auto finder = SettingFinder::read(connection);
  if (!finder) return finder.error();
  UsualSession usual;
  for (const TextRow& policy : policies) {
    if (!usual.settings.empty() && policy[0] != usual.role) break;
    usual.role = policy[0];
    for (const std::string& setting : finder->settings_in(policy[1])) {
      if (contains(setting, ".")) usual.settings[setting].merge(finder->keys_read_from(setting, policy[1]));
    }
  }
  return usual.settings.empty() ? std::nullopt : std::optional(std::move(usual));
}

Status read_row_security(Connection& connection, const Session& session,
                         const std::map<std::string, CatalogTable*>& tables) {
  std::vector<std::string> candidates;
  for (const auto& [oid, table] : tables) {
    if (table->is_view || table->row_security.enabled) candidates.push_back(oid);
  }
  if (candidates.empty()) return Done{};
  std::map<std::array<std::string, 3>, BoundTable> bound;
  Status status = for_each_row(connection, {binding_policies, {Json::list(candidates).dump()}}, [&](TextRow& row) {
    BoundTable& table =
        bound.try_emplace({row[0], row[1], row[3]}, BoundTable{row[2], row[3], row[4] == "1"}).first->second;
    if (!row[5].empty()) table.policies.push_back({row[5], row[6] == "1", row[7]});
  });
  if (status) status = read_loopholes(connection, candidates, tables);
  if (!status || bound.empty()) return status;
  const auto finder = SettingFinder::read(connection);
  if (!finder) return finder.error();

  for (const auto& [key, table] : bound) {
    RowSecurity& security = tables.at(key[0])->row_security;
    auto obstacle = find_obstacle(connection, session, table, *finder);
    if (!obstacle) return obstacle.error();
    if (security.obstacle.empty()) security.obstacle = *std::move(obstacle);
    if (deciding_policies(table).empty()) continue;
    security.is_open = false;
    // With settings, it takes a caller to see any row.
    security.filters = security.filters || (table.has_rows && session.settings.is_null());
  }
  return Done{};
}

}  // namespace querygate::postgres
