#include "check/risks.hpp"

#include <algorithm>

#include "draft/deletion_marks.hpp"
#include "draft/naming.hpp"
#include "value/text.hpp"

namespace querygate::check {
namespace {

bool hides_every_row(const Rule& scope) {
  const auto* group = std::get_if<RuleGroup>(&scope.kind);
  return group && group->connective == Connective::any && group->rules.empty();
}

/// Whether the rows that the rule admits can differ between callers.
bool depends_on_caller(const Rule& rule) {
  return std::visit(
      Overloaded{[](const RuleGroup& group) { return std::ranges::any_of(group.rules, depends_on_caller); },
                 [](const FieldTest& test) {
                   return test.value.is_object() || std::ranges::any_of(test.value.items(), &Json::is_object);
                 },
                 [](const RelationTest& test) {
                   return depends_on_caller(test.inner[0]) || depends_on_caller(test.relation->last.scope) ||
                          (test.through && depends_on_caller(test.relation->target().scope));
                 },
                 [](const CallerTest&) { return true; }, [](RowSecurityTest) { return true; },
                 [](const ScopeCallback&) { return true; }, [](const VisibilityCallback&) { return true; }},
      rule.kind);
}

/// The columns that a scope compares with the caller, other than a table's own key.
void collect_scoping_columns(const Resource& resource, const Rule& rule, std::set<std::string>& names) {
  if (const auto* group = std::get_if<RuleGroup>(&rule.kind)) {
    for (const Rule& part : group->rules) collect_scoping_columns(resource, part, names);
  } else if (const auto* test = std::get_if<FieldTest>(&rule.kind);
             test && depends_on_caller(rule) && !resource.is_unique({test->field})) {
    names.insert(draft::snake_case(test->field->name.text()));
  }
}

bool tests_field(const Rule& rule, const Field* field) {
  if (const auto* group = std::get_if<RuleGroup>(&rule.kind))
    return std::ranges::any_of(group->rules, [&](const Rule& part) { return tests_field(part, field); });
  const auto* test = std::get_if<FieldTest>(&rule.kind);
  return test && test->field == field;
}

bool shows_whole(const Column& form) { return form.grants.selectable && !form.redacted && !form.mask; }

/// Whether reading `outer` gives the value of `inner`: they are the same, or it is the JSON around it.
bool holds_field(const Field& outer, const Field& inner) {
  return outer.name == inner.name &&
         std::ranges::mismatch(outer.json_path, inner.json_path).in1 == outer.json_path.end();
}

class RiskFinder {
 public:
  explicit RiskFinder(const Policy& policy) : policy_(&policy) {
    for (const Attribute& attribute : policy.attributes) {
      if (const std::string name = draft::snake_case(attribute.name); name.ends_with("_id"))
        scoping_columns_.insert(name);
    }
    for (const Resource& resource : policy.resources) {
      collect_scoping_columns(resource, resource.scope, scoping_columns_);
      for (const Relation& relation : resource.relations) note_owner(relation);
      readers_.emplace(resource.table.text(), &resource);
    }
  }

  std::vector<Finding> find() && {
    for (const Resource& resource : policy_->resources) {
      review_scope(resource);
      review_table(resource);
      review_deletion(resource);
      const SecretFinder finder = resource.secret_finder();
      for (const Column& column : resource.columns) {
        review_contents(resource, column, finder);
        if (column.field && column.conceals_from_some()) review_concealed(resource, column);
        for (const Column& form : column.forms()) {
          const std::size_t known = found_.size();
          if (!form.grants.selectable && form.filter_values.empty()) review_restricted(resource, form);
          for (Finding& finding : std::span(found_).subspan(known)) finding.form = &form == &column ? nullptr : &form;
        }
      }
      for (const Relation& relation : resource.relations) {
        review_relation(relation);
        review_reach(relation);
      }
    }
    for (const Lapse& lapse : policy_->lapses)
      found_.push_back({"grant_lapsed", lapse.subject, lapse.message, lapse.position});
    review_cost_guards();
    return std::move(found_);
  }

 private:
  void warn(const Resource& resource, const char* code, std::string message) {
    found_.push_back({code, resource.name, std::move(message), resource.position});
  }
  template <typename Member>
  void warn(const Resource& resource, const Member& member, const char* code, std::string message) {
    found_.push_back({code, subject_of(resource, member.name), std::move(message), member.position});
  }

  /// A row belongs to the scoped row whose key it holds, whichever side declares the relation.
  void note_owner(const Relation& relation) {
    const Hop& hop = relation.first();
    const auto note = [&](const Resource& child, const Resource& parent,
                          const std::vector<const Field*>& parent_columns) {
      if (parent.is_unique(parent_columns) && depends_on_caller(parent.scope)) owners_.emplace(&child, &parent);
    };
    note(*relation.source, *hop.target, targets_of(hop));
    if (relation.many || !hop.target->is_unique(targets_of(hop))) note(*hop.target, *relation.source, sources_of(hop));
  }

  void review_scope(const Resource& resource) {
    if (hides_every_row(resource.scope))
      warn(resource, "no_rows", "Its scope is none, so it shows no row to anyone. Give it a scope, or remove it.");
    if (resource.row_security_is_open && std::holds_alternative<RowSecurityTest>(resource.scope.kind)) {
      warn(resource, "open_row_security",
           "Its scope is the database's, and a policy there admits every row. If that is meant, write scope: public.");
    }
    if (!resource.scope.is_public()) return;
    const auto tenant = std::ranges::find_if(resource.fields, [&](const Field& field) {
      if (policy_->is_per_tenant(resource) && draft::looks_like_tenant(field.name.text())) return false;
      return draft::looks_like_tenant(field.name.text()) ||
             scoping_columns_.contains(draft::snake_case(field.name.text()));
    });
    if (tenant != resource.fields.end()) {
      warn(resource, "public_tenant_table",
           fmt::format(
               "It is public and has the column {}, so each caller reads every tenant's rows. Scope it by that column.",
               quote(tenant->name.text())));
    } else if (const auto owner = owners_.find(&resource); owner != owners_.end()) {
      warn(resource, "public_child_table",
           fmt::format(
               "It is public, yet its rows belong to rows of {}, which is scoped. Write scope: {{through: RELATION}}.",
               owner->second->name));
    }
  }

  void review_table(const Resource& resource) {
    if (resource.root && resource.columns.empty())
      warn(resource, "no_columns", "It lists no column, so an agent can only count its rows.");
    if (resource.key.empty()) {
      warn(resource, "no_key",
           "Its rows have no key, so pages have no fixed order and some aggregates across relations are refused. "
           "List the columns that identify a row under key.");
    }
  }

  void review_deletion(const Resource& resource) {
    if (const Field* mark = resource.soft_delete) {
      if (mark->nullable || draft::is_flag_type(mark->type)) return;
      warn(resource, "no_rows",
           "Its soft_delete column is never null, false or 0, so every row counts as deleted. Test it in the scope "
           "instead.");
      return;
    }
    std::vector<const Field*> fields;
    for (const Field& field : resource.fields) {
      if (field.json_path.empty()) fields.push_back(&field);
    }
    const Field* mark = draft::find_deletion_mark(fields);
    if (!mark || resource.listing_of(mark) || tests_field(resource.scope, mark)) return;
    warn(resource, "deleted_rows_visible",
         fmt::format("Rows marked as deleted are counted with the rest. {} {}.",
                     draft::can_mark_deletion(*mark) ? "Write soft_delete:" : "In the scope, test", mark->name.text()));
  }

  void review_contents(const Resource& resource, const Column& column, const SecretFinder& finder) {
    if (!column.unlisted_inputs.empty()) {
      warn(
          resource, column, "reads_unlisted",
          fmt::format("Its term reads columns that the policy does not list: {}.", join(column.unlisted_inputs, ", ")));
    }
    if (!column.field || column.redacted) return;
    const auto& path = column.field->json_path;
    const auto forms = column.forms();
    const auto looks_secret = [&](const std::string& name) {
      return finder.judge(name, column.type) == Secrecy::secret || (is_secret_name(name) && !is_harmless_key(name));
    };
    if (!std::ranges::all_of(forms, &Column::conceals) &&
        (looks_secret(column.name) || looks_secret(column.field->name.text()) ||
         std::ranges::any_of(path, looks_secret))) {
      warn(resource, column, "secret_exposed",
           "It is named like a secret and is not redacted. If it holds one, remove it or write redact: true.");
    }
    if (column.type == Type::json && std::ranges::any_of(forms, shows_whole) && column.field->native != Native::array &&
        path.empty()) {
      warn(resource, column, "whole_json",
           "The whole JSON value can be selected, with any field that is added later. Expose single fields with from "
           "and path.");
    }
    if (column.type == Type::vector && column.field->native == Native::vector && depends_on_caller(resource.scope)) {
      warn(resource, column, "approximate_search",
           "With an approximate index, which rows a search misses can depend on rows outside the scope.");
    }
  }

  void review_restricted(const Resource& resource, const Column& column) {
    const Grants& grants = column.grants;
    if (!(grants.operators - null_tests).empty()) {
      const bool bisects = !(grants.operators & (order_tests | pattern_tests | WordSet{Operator::within})).empty();
      warn(resource, column, "filter_only",
           fmt::format("It cannot be selected, but repeated filters can recover its values by {}. To allow fixed "
                       "thresholds only, list them in filter_values.",
                       bisects ? "bisection" : "guessing"));
    }
    if (!(grants.aggregates - WordSet{Aggregate::count}).empty()) {
      warn(resource, column, "aggregate_only",
           "It cannot be selected, but an aggregate over one row, or the difference of two aggregates, can recover its "
           "values.");
    }
    if (grants.sortable || grants.groupable) {
      warn(resource, column, "order_only",
           "It cannot be selected, but sorting or grouping by it shows which rows have higher or equal values.");
    }
  }

  /// Looks for the same value under another name, which every caller of that resource can read.
  void review_concealed(const Resource& resource, const Column& column) {
    for (auto [each, end] = readers_.equal_range(resource.table.text()); each != end; ++each) {
      const Resource& reader = *each->second;
      if (reader.source != resource.source || reader.schema != resource.schema) continue;
      if (&reader != &resource && !reader.visibility.empty()) continue;
      for (const Column& other : reader.columns) {
        if (!other.field || !holds_field(*other.field, *column.field) || !other.visibility.empty() ||
            !shows_whole(other))
          continue;
        warn(resource, column, "shown_elsewhere",
             fmt::format("It has a mask or filter_values, but {} shows its whole value.",
                         subject_of(reader, other.name)));
      }
    }
  }

  void review_reach(const Relation& relation) {
    const auto holds_for_none = [&](std::size_t rule) { return hides_every_row(policy_->visibility_rules[rule]); };
    if (std::ranges::none_of(relation.visibility, holds_for_none)) return;
    warn(*relation.source, relation, "relation_hidden",
         "It matches on a column with a mask or filter_values for every caller, so only scopes can use it, not plans.");
  }

  void review_relation(const Relation& relation) {
    if (relation.many) return;
    const auto repeats = [](const Hop& hop) { return !hop.target->is_unique(targets_of(hop)); };
    const Hop* hop = repeats(relation.first()) ? &relation.first() : &relation.last;
    if (!repeats(*hop)) return;
    std::vector<std::string> columns;
    for (const Field* field : targets_of(*hop)) columns.push_back(field->name.text());
    warn(*relation.source, relation, "to_one_not_unique",
         fmt::format("It is to-one, but {} ({}) is not a unique key. Plans must handle several matching rows, "
                     "which is slower. Write many: true, add a unique index, or give the resource its key.",
                     hop->target->name, join(columns, ", ")));
  }

  void review_cost_guards() {
    for (std::size_t index = 0; index < policy_->sources.size(); ++index) {
      const Source& source = policy_->sources[index];
      const auto scoped = [&](const Resource& resource) {
        return resource.source == index && depends_on_caller(resource.scope);
      };
      if (source.max_cost && !source.engine->estimates_cost) {
        found_.push_back({"no_cost_estimate", "",
                          fmt::format("{} estimates no cost, so max_cost does nothing for the source {}.",
                                      source.engine->name, quote(source.name))});
      } else if (source.max_cost && std::ranges::any_of(policy_->resources, scoped)) {
        found_.push_back(
            {"cost_estimate", "",
             fmt::format("Whether max_cost refuses a plan on the source {} can depend on rows outside the scope.",
                         quote(source.name))});
      }
    }
  }

  const Policy* policy_;
  std::set<std::string> scoping_columns_;
  std::map<const Resource*, const Resource*> owners_;
  /// By the name of their table.
  std::multimap<std::string_view, const Resource*> readers_;
  std::vector<Finding> found_;
};

}  // namespace

std::vector<Finding> find_risks(const Policy& policy) { return RiskFinder(policy).find(); }

}  // namespace querygate::check
