#include "check/widening.hpp"

#include <algorithm>
#include <set>

#include "check/implication.hpp"
#include "check/wording.hpp"
#include "policy/variants.hpp"
#include "value/json_compare.hpp"
#include "value/text.hpp"

namespace querygate::check {
namespace {

/// A sentence for each way in which one form of a column allows more than another.
std::vector<std::string> gains(const Column& before, const Column& after) {
  std::vector<std::string> found;
  if (const auto granted = grants_in_words(after.grants, before.grants); !granted.empty())
    found.push_back(fmt::format("New grants: {}.", join(granted, ", ")));
  if (before.mask && before.mask != after.mask)
    found.push_back(fmt::format("It no longer has the mask {}.", spell(*before.mask)));
  if (before.filter_values.empty() || after.grants.operators.empty()) return found;
  Json::Array added = after.filter_values;
  std::erase_if(added, [&](const Json& value) {
    return std::ranges::count(before.filter_values, comparable(value), comparable) > 0;
  });
  if (after.filter_values.empty()) found.emplace_back("Filters may now compare it with any value.");
  if (!added.empty()) found.push_back(fmt::format("New filter values: {}.", Json(added).dump()));
  return found;
}

/// The mapping that declares a column, a computed column or a measure.
const Json& declaration_of(const Json& resource, const Column& column) {
  if (column.is_segment) return resource["segments"][column.name];
  if (!column.field) return resource[column.is_measure ? "measures" : "computed"][column.name];
  for (const auto& [key, declared] : resource["columns"].members()) {
    if ((declared["as"].is_null() ? key : declared["as"].text()) == column.name) return declared;
  }
  return resource["columns"][column.name];
}

class WideningFinder {
 public:
  WideningFinder(const PolicyVersion& earlier, const PolicyVersion& edited) : earlier_(earlier), edited_(edited) {}

  std::vector<Finding> find() && {
    compare_settings();
    for (const Resource& resource : edited_.policy.resources) {
      set_subject(resource.name, resource.position);
      if (const Resource* before = earlier_.policy.resource(resource.name)) {
        compare_resources(*before, resource);
      } else {
        add(fmt::format("A new resource. Rows: {}. Columns: {}.", rows_in_words(resource.scope, nullptr),
                        join(names_of(resource.columns), ", ")));
      }
    }
    for (const NamedTool& tool : edited_.policy.tools)
      compare_tools(find_named(earlier_.policy.tools, tool.name), tool);
    return std::move(found_);
  }

 private:
  void set_subject(std::string subject, Position position) {
    subject_ = std::move(subject);
    position_ = position;
  }
  void add(std::string message) { found_.push_back({"widened", subject_, std::move(message), position_}); }

  /// Reports each changed key outside `settled`, so that a new setting is never missed. Values may be secret.
  void compare_other_keys(const Json& before, const Json& after, std::initializer_list<std::string_view> settled) {
    std::set<std::string> keys;
    for (const Json* mapping : {&before, &after}) {
      for (const Json::Member& member : mapping->members()) keys.insert(member.key);
    }
    for (const std::string& key : keys) {
      if (std::ranges::count(settled, key) > 0 || comparable(before[key]) == comparable(after[key])) continue;
      add(fmt::format("{} was {}, which may allow more.", key, after[key].is_null() ? "removed" : "changed"));
    }
  }

  void compare_limit(std::string_view name, std::int64_t before, std::int64_t after) {
    if (after > before) add(fmt::format("{} rose from {} to {}.", name, before, after));
  }

  void compare_rules(std::string_view what, const Rule& before, const Rule& after) {
    if (implies(after, before)) return;
    const std::string was = rows_in_words(before, nullptr);
    const std::string is = rows_in_words(after, nullptr);
    add(was == is ? fmt::format("{}: {}, as before, but something that this refers to has changed.", what, is)
                  : fmt::format("{} before: {}. Now: {}.", what, was, is));
  }

  void compare_visibility(const Visibility& before, const Visibility& after) {
    compare_rules("Callers", visibility_as_rule(earlier_.policy, before), visibility_as_rule(edited_.policy, after));
  }

  void compare_offers(std::string_view what, const std::optional<std::vector<std::string>>& before,
                      const std::optional<std::vector<std::string>>& after) {
    if (!before) return;
    if (!after) add(fmt::format("The toolset now offers all {}.", what));
    for (const std::string& name : after.value_or(std::vector<std::string>())) {
      if (std::ranges::count(*before, name) == 0) add(fmt::format("The toolset now offers {}.", name));
    }
  }

  void compare_settings() {
    compare_other_keys(earlier_.document, edited_.document,
                       {"version", "caller", "timezone", "limits", "audit", "resources", "toolset", "tools", "scopes",
                        "grants", "notes", "glossary", "examples", "tracing", "exports"});
    const Policy& before = earlier_.policy;
    const Policy& after = edited_.policy;
    constexpr auto limits = std::to_array<std::pair<std::string_view, std::int64_t Limits::*>>(
        {{"timeout_ms", &Limits::timeout_ms},
         {"max_rows", &Limits::max_rows},
         {"max_result_bytes", &Limits::max_result_bytes},
         {"relation_depth", &Limits::relation_depth},
         {"filter_depth", &Limits::filter_depth},
         {"filter_nodes", &Limits::filter_nodes},
         {"max_offset", &Limits::max_offset},
         {"max_vector_scan", &Limits::max_vector_scan},
         {"max_memory_bytes", &Limits::max_memory_bytes},
         {"max_temp_bytes", &Limits::max_temp_bytes}});
    for (const auto& [name, limit] : limits) compare_limit(name, before.limits.*limit, after.limits.*limit);
    const Json& cost_before = earlier_.document["limits"]["max_cost"];
    const Json& cost_after = edited_.document["limits"]["max_cost"];
    // Either may be a variable, whose value elsewhere is not known.
    const bool no_higher =
        cost_after == cost_before || (cost_after.is_number() && cost_after.real() <= cost_before.real());
    if (!cost_before.is_null() && !no_higher) add("max_cost rose, or was removed.");
    if (!before.audit.file.empty() && after.audit.file.empty()) add("Requests are no longer audited.");
    if (before.zone.name() != after.zone.name() || before.zone_attribute != after.zone_attribute)
      add("timezone was changed, so a scope that tests a date may admit other rows.");

    const auto reach = [](ToolStyle style) {
      return style == ToolStyle::none ? 0 : (style == ToolStyle::table ? 1 : 2);
    };
    if (reach(after.toolset.style) > reach(before.toolset.style))
      add("The toolset's style lets an agent write plans that it could not before.");
    compare_offers("root resources", before.toolset.resources, after.toolset.resources);
    compare_offers("named tools", before.toolset.tools, after.toolset.tools);
    compare_exports(before.exports, after.exports);
    compare_knowledge();
  }

  void compare_exports(const std::optional<ExportSettings>& before, const std::optional<ExportSettings>& after) {
    if (!after) return;
    set_subject("exports", edited_.document["exports"].key_position);
    if (!before) return add(fmt::format("Callers may now export up to {} rows at once.", after->max_rows));
    compare_limit("max_rows", before->max_rows, after->max_rows);
    compare_limit("timeout_ms", before->timeout_ms, after->timeout_ms);
    compare_limit("max_bytes", before->max_bytes, after->max_bytes);
    compare_limit("link_seconds", before->link_seconds, after->link_seconds);
    if (after->plain_links && !before->plain_links) add("Links now work without a credential.");
    compare_visibility(before->visibility, after->visibility);
    compare_other_keys(earlier_.document["exports"], edited_.document["exports"],
                       {"max_rows", "timeout_ms", "max_bytes", "link_seconds", "plain_links", "visible_when"});
  }

  /// New prose allows nothing, as with a description. Prose that was kept from some callers must stay so.
  void compare_knowledge() {
    for (const Knowledge& before : earlier_.policy.knowledge) {
      if (before.visibility.empty()) continue;
      for (const Knowledge& after : edited_.policy.knowledge) {
        if (after.kind != before.kind || after.title != before.title ||
            (after.title.empty() && after.text != before.text))
          continue;
        set_subject(quote(printable(after.title.empty() ? after.text : after.title)), after.position);
        compare_visibility(before.visibility, after.visibility);
      }
    }
  }

  void compare_resources(const Resource& before, const Resource& after) {
    const Json& declared_before = earlier_.document["resources"][before.name];
    const Json& declared_after = edited_.document["resources"][after.name];
    compare_other_keys(declared_before, declared_after,
                       {"description", "table", "root", "open", "scope", "soft_delete", "default_limit", "max_limit",
                        "visible_when", "columns", "computed", "segments", "measures", "relations", "notes"});
    if (before.table != after.table) add(fmt::format("It now reads the table {}.", quote(after.table.text())));
    if (after.root && !before.root) add("Plans can now start from it.");
    if (after.open && !before.open) add("It is now open to joins and subplans.");
    if (before.soft_delete && (!after.soft_delete || after.soft_delete->name != before.soft_delete->name))
      add("Deleted rows are now visible.");
    compare_rules("Rows", before.scope, after.scope);
    compare_visibility(before.visibility, after.visibility);
    compare_limit("max_limit", before.max_limit, after.max_limit);

    for (const Column& column : after.columns) {
      set_subject(subject_of(after, column.name), column.position);
      if (const Column* earlier = before.column(column.name)) {
        compare_columns(*earlier, column);
        if (column.is_segment && earlier->is_segment && column.term->json != earlier->term->json)
          add("Its condition was changed, which may allow more.");
        compare_other_keys(declaration_of(declared_before, *earlier), declaration_of(declared_after, column),
                           {"as", "description", "unit", "open", "selectable", "filterable", "sortable", "groupable",
                            "groupable_by", "aggregatable", "computable", "any_key", "redact", "visible_when", "grants",
                            "mask", "filter_values", "variants", "condition"});
      } else {
        for (const Column& form : column.forms()) add(fmt::format("A new column: {}.", column_in_words(form)));
      }
    }
    for (const Relation& relation : after.relations) {
      set_subject(subject_of(after, relation.name), relation.position);
      compare_relations(before.relation(relation.name), relation);
    }
  }

  void compare_columns(const Column& before, const Column& after) {
    if (after.field && (!before.field || before.field->name != after.field->name))
      add(fmt::format("It now reads the column {}.", quote(after.field->name.text())));
    for (const std::string& input : after.unlisted_inputs) {
      if (std::ranges::count(before.unlisted_inputs, input) == 0)
        add(fmt::format("It now reads {} whole, which the policy does not list.", input));
    }
    if (before.redacted && !after.redacted) add("It is no longer redacted.");
    if (before.forms().size() == 1 && after.forms().size() == 1) {
      for (std::string& gain : gains(before.forms()[0], after.forms()[0])) add(std::move(gain));
    } else {
      for (const Column& form : after.forms()) compare_variant(before, after, form);
    }
    compare_visibility(before.visibility, after.visibility);
  }

  /// Each caller who gets the variant must have had one that allowed as much.
  void compare_variant(const Column& before, const Column& after, const Column& form) {
    const Rule callers = callers_given(edited_.policy, after, [&](const Column& each) { return &each == &form; });
    const Rule had_as_much =
        callers_given(earlier_.policy, before, [&](const Column& each) { return gains(each, form).empty(); });
    if (implies(callers, had_as_much)) return;
    add(fmt::format("Callers: {}. Some of them may have gained access. They now get: {}.",
                    rows_in_words(callers, nullptr), column_in_words(form)));
  }

  void compare_relations(const Relation* before, const Relation& after) {
    if (!before || !joins_alike(*before, after)) {
      add(fmt::format("A {} relation to {}.", before ? "changed" : "new", after.target().name));
      return;
    }
    if (after.with_deleted && !before->with_deleted) add("It now reaches deleted rows.");
    compare_rules("Rows reached", before->last.scope, after.last.scope);
    if (after.link) compare_rules("Links followed", before->first().scope, after.first().scope);
    compare_rules("Rows that it starts from", before->when, after.when);
    compare_visibility(before->visibility, after.visibility);
  }

  void compare_tools(const NamedTool* before, const NamedTool& after) {
    const Json& declared = edited_.document["tools"][after.name];
    set_subject(after.name, declared.key_position);
    if (!before) {
      add("A new named tool.");
      return;
    }
    compare_other_keys(earlier_.document["tools"][after.name], declared, {"description", "visible_when"});
    compare_visibility(before->visibility, after.visibility);
  }

  PolicyVersion earlier_;
  PolicyVersion edited_;
  std::string subject_;
  Position position_;
  std::vector<Finding> found_;
};

}  // namespace

std::vector<Finding> find_widenings(const PolicyVersion& earlier, const PolicyVersion& edited) {
  return WideningFinder(earlier, edited).find();
}

}  // namespace querygate::check
