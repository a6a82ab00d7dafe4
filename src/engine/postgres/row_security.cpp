#include "engine/postgres/row_security.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "engine/catalog_rows.hpp"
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

constexpr const char* written_functions = R"(
  SELECT p.proname, coalesce(pg_get_function_sqlbody(p.oid), p.prosrc)
  FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = p.prolang
  WHERE l.lanname NOT IN ('c', 'internal')
    AND p.pronamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace))";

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

/// Finds the settings that a condition reads, in the functions that it calls too.
class SettingFinder {
 public:
  void add_function(const std::string& name, std::string body) { bodies_.emplace(lower(name), std::move(body)); }

  [[nodiscard]] std::set<std::string> settings_in(const std::string& condition) const {
    std::set<std::string> settings;
    std::set<std::string> called;
    for (std::vector<std::string_view> pending{condition}; !pending.empty();) {
      const std::string_view code = pending.back();
      pending.pop_back();
      for (std::size_t at = code.find('('); at != std::string_view::npos; at = code.find('(', at + 1)) {
        const std::string name = name_before(code.substr(0, at));
        if (name == "current_setting") settings.insert(quoted_start(trim(code.substr(at + 1))));
        if (!called.insert(name).second) continue;
        for (auto [each, end] = bodies_.equal_range(name); each != end; ++each) pending.emplace_back(each->second);
      }
    }
    return settings;
  }

 private:
  static std::string name_before(std::string_view code) {
    code = code.substr(0, code.find_last_not_of(" \t\r\n\"") + 1);
    const auto start = std::find_if(code.rbegin(), code.rend(), [](char c) {
      return !is_letter(c) && !is_digit(c) && c != '_' && static_cast<unsigned char>(c) < 0x80;
    });
    return lower({start.base(), code.end()});
  }

  /// Empty if the setting's name is computed.
  static std::string quoted_start(std::string_view code) {
    return code.starts_with('\'') ? std::string(code.substr(1, code.find('\'', 1) - 1)) : std::string();
  }

  std::multimap<std::string, std::string> bodies_;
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
Result<std::string> find_obstacle(Connection& connection, const BoundTable& table, const SettingFinder& finder) {
  const auto admits = [](const RowPolicy& policy) { return policy.permits && policy.condition != "false"; };
  if (std::ranges::none_of(table.policies, admits))
    return fmt::format("no policy on {} admits the role {}", quote(table.name), quote(table.reader));
  for (const RowPolicy& policy : deciding_policies(table)) {
    const std::set<std::string> settings = finder.settings_in(policy.condition);
    bool served = settings.empty();
    for (const std::string& setting : settings) {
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

}  // namespace

Status read_row_security(Connection& connection, const std::map<std::string, CatalogTable*>& tables) {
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
  SettingFinder finder;
  if (status && !bound.empty())
    status = for_each_row(connection, {written_functions}, [&](TextRow& row) { finder.add_function(row[0], row[1]); });
  if (!status) return status;

  for (const auto& [key, table] : bound) {
    RowSecurity& security = tables.at(key[0])->row_security;
    auto obstacle = find_obstacle(connection, table, finder);
    if (!obstacle) return obstacle.error();
    if (security.obstacle.empty()) security.obstacle = *std::move(obstacle);
    security.filters = security.filters || (table.has_rows && !deciding_policies(table).empty());
  }
  return Done{};
}

}  // namespace querygate::postgres
