#include <algorithm>
#include <ranges>
#include <set>

#include "policy/loader.hpp"
#include "value/operand.hpp"

namespace querygate {
namespace {

constexpr std::size_t max_named_scope_bytes = std::size_t{32} << 20U;

Rule never() { return {RuleGroup{.connective = Connective::any}}; }

/// Reads the scope grammar. Without a resource it reads a `visible_when`, which tests the caller alone.
class RuleReader {
 public:
  /// `named_bytes` counts what names have stood for.
  RuleReader(const Policy& policy, const Resource* resource, std::size_t* named_bytes)
      : policy_(&policy), resource_(resource), named_bytes_(named_bytes) {}

  /// `database` may stand only where the whole of a resource's scope depends on it. `relies` is then set.
  [[nodiscard]] Rule read(const Setting& setting, bool* relies = nullptr) const {
    const Json& json = setting.json();
    if (resource_ && json == Json("public")) return {};
    if (resource_ && json == Json("none")) return never();
    if (const Json* named = named_scope(json)) {
      if (resource_ || !named->is_object() || named->find("caller") || named->find("conditions"))
        return read_named(setting.replaced_by(*named), relies);
      setting.fail("invalid_value",
                   fmt::format("The scope {} tests rows, and only the caller can be tested here.", quote(json.text())));
      return never();
    }
    if (resource_ && json == Json("database")) return read_row_security(setting, relies);
    if (!json.is_object()) return refuse_form(setting);
    if (json.find("conditions")) return read_group(setting, relies);
    if (json.find("caller") || !resource_) return read_caller_test(setting);
    if (json.find("through")) return read_through(setting);
    if (json.find("relation")) return read_relation_test(setting);
    setting.allow({"column", "operator", "value"});
    return read_column_test(setting, setting["column"].required().text());
  }

 private:
  static Rule related(const Relation& relation, Quantifier quantifier, Rule inner) {
    return {RelationTest{.relation = &relation, .quantifier = quantifier, .inner = {std::move(inner)}}};
  }

  [[nodiscard]] const Json* named_scope(const Json& json) const {
    const auto found = policy_->named_scopes.find(json.text());
    return found != policy_->named_scopes.end() ? &found->second : nullptr;
  }

  [[nodiscard]] Rule read_named(const Setting& definition, bool* relies) const {
    if (*named_bytes_ > max_named_scope_bytes) return never();
    *named_bytes_ += definition.json().dump().size();
    if (*named_bytes_ > max_named_scope_bytes)
      definition.fail("invalid_value", "Named scopes expand to more than 32 MB.");
    return read(definition, relies);
  }

  static Rule read_row_security(const Setting& setting, bool* relies) {
    if (relies) {
      *relies = true;
      return {RowSecurityTest{}};
    }
    setting.fail("invalid_value", "database is a resource's whole scope, or one of the conditions of its and.");
    return never();
  }

  [[nodiscard]] Rule refuse_form(const Setting& setting) const {
    Suggester suggester(setting.json().text());
    if (resource_) suggester.offer("public");
    if (resource_) suggester.offer("database");
    for (const std::string& name : std::views::keys(policy_->named_scopes)) suggester.offer(name);
    setting.fail("invalid_type",
                 resource_ ? "Expected public, a name under scopes, a condition or a group."
                           : "Expected a test of the caller, a group, or a name under scopes.",
                 suggester.best());
    return never();
  }

  /// The to-many relations that a condition reaches by dotted paths.
  void collect_paths(const Json& json, std::set<std::string>& found) const {
    if (const Json* named = named_scope(json)) collect_paths(*named, found);
    for (const Json& part : json["conditions"].items()) collect_paths(part, found);
    const Resource* at = resource_;
    std::string prefix;
    for (const std::string_view step : split(json["column"].text(), '.')) {
      const Relation* relation = at ? at->relation(step) : nullptr;
      if (!relation) return;
      prefix += (prefix.empty() ? "" : ".") + relation->name;
      if (relation->many && prefix != json["column"].text()) found.insert(prefix);
      at = &relation->target();
    }
  }

  [[nodiscard]] Rule read_group(const Setting& setting, bool* relies) const {
    setting.allow({"operator", "conditions"});
    RuleGroup group{.connective = setting["operator"].required().word<Connective>().value_or(Connective::all)};
    if (setting["conditions"].json().items().empty())
      setting["conditions"].fail("invalid_type", "Expected a list of one or more conditions.");
    std::set<std::string> seen;
    for (const Setting& part : setting["conditions"].items()) {
      group.rules.push_back(read(part, group.connective == Connective::all ? relies : nullptr));
      std::set<std::string> reached;
      collect_paths(part.json(), reached);
      for (const std::string& path : reached) {
        // In a plan the two would be about one related row; read as two existence tests they would admit more.
        if (seen.insert(path).second || group.connective == Connective::any) continue;
        part.fail("invalid_value", fmt::format("Two conditions reach {0} by a path. To test one row for both, write "
                                               "{{relation: {0}, operator: any, filters: …}}.",
                                               path));
      }
    }
    return {std::move(group)};
  }

  [[nodiscard]] const Attribute* find_attribute(const Setting& name) const {
    const Attribute* attribute = policy_->attribute(name.required().text());
    if (!attribute && name) name.fail_unknown("attribute under caller", names_of(policy_->attributes));
    return attribute;
  }

  [[nodiscard]] Rule read_caller_test(const Setting& setting) const {
    setting.allow({"caller", "operator", "value"});
    const Attribute* attribute = find_attribute(setting["caller"]);
    if (!attribute) return never();
    const auto op = setting["operator"].required().word(attribute->list ? WordSet{Operator::contains} : equality_tests);
    if (!op) return never();
    const bool takes_list = op == Operator::in || op == Operator::not_in;
    if (takes_list ? setting["value"].json().items().empty() : !setting["value"].json().is_scalar()) {
      setting["value"].fail("invalid_value_shape", takes_list ? "Expected a list of values." : "Expected one value.");
      return never();
    }
    CallerTest test{.attribute = *attribute, .op = *op};
    for (const Setting& item : setting["value"].items()) {
      const auto value = convert(item.json(), attribute->type);
      if (!value)
        item.fail("value_type_mismatch",
                  fmt::format("This cannot be compared with an attribute of type {}.", spell(attribute->type)));
      test.values.push_back(value.value_or(Value()));
    }
    return {std::move(test)};
  }

  [[nodiscard]] const Relation* find_relation(std::string_view name, const Setting& place) const {
    const Relation* relation = resource_->relation(name);
    if (!relation) {
      place.fail("unknown_name", fmt::format("{} has no relation {}.", resource_->name, quote(name)),
                 suggest(name, names_of(resource_->relations)));
    }
    return relation;
  }

  [[nodiscard]] Rule read_through(const Setting& setting) const {
    setting.allow({"through"});
    const Relation* relation = find_relation(setting["through"].text(), setting["through"]);
    if (!relation) return never();
    if (relation->link || !relation->target().is_unique(targets_of(relation->last))) {
      setting["through"].fail("invalid_value",
                              fmt::format("through needs a relation that matches a unique key of {}. If the "
                                          "catalog does not know the key, name it with key.",
                                          relation->target().name));
      if (!relation->link) setting.blame_schema();
    }
    return {RelationTest{.relation = relation, .through = true, .inner = {Rule()}}};
  }

  [[nodiscard]] Rule read_relation_test(const Setting& setting) const {
    setting.allow({"relation", "operator", "filters"});
    const auto quantifier = setting["operator"].required().word<Quantifier>();
    return quantifier ? read_related(setting, setting["relation"].text(), *quantifier) : never();
  }

  [[nodiscard]] Rule read_related(const Setting& setting, std::string_view path, Quantifier quantifier) const {
    const std::size_t dot = path.find('.');
    const Relation* relation = find_relation(path.substr(0, dot), setting["relation"]);
    if (!relation) return never();
    const RuleReader inner(*policy_, &relation->target(), named_bytes_);
    if (dot == std::string_view::npos) {
      return related(*relation, quantifier, setting.json().find("filters") ? inner.read(setting["filters"]) : Rule());
    }
    const Quantifier onward = quantifier == Quantifier::all ? Quantifier::all : Quantifier::any;
    return related(*relation, quantifier, inner.read_related(setting, path.substr(dot + 1), onward));
  }

  /// Checks a `{caller: NAME}` against the column and the operator.
  void check_attribute(const Setting& value, const FieldTest& test, bool needs_list) const {
    value.allow({"caller"});
    const Attribute* attribute = find_attribute(value["caller"]);
    if (!attribute) return;
    const Type type = test.field->type;
    const bool fits = attribute->type == type || attribute->type == Type::string || type == Type::untyped ||
                      (is_numeric(type) && is_numeric(attribute->type)) ||
                      (is_calendar(type) && is_calendar(attribute->type)) ||
                      (type == Type::string && (attribute->type == Type::uuid || attribute->type == Type::integer));
    if (pattern_tests.has(test.op) && test.op != Operator::starts_with) {
      value.fail("invalid_value", "A caller's value cannot be a pattern. Use =, in or starts_with.");
    } else if (!attribute->fallback.is_null() && attribute->fallback != Json::array()) {
      value.fail("invalid_value", fmt::format("The claim for {} has a default, and a default may not choose rows.",
                                              quote(attribute->name)));
    } else if (attribute->list != needs_list) {
      value.fail("invalid_value",
                 needs_list ? "This operator needs a list attribute." : "A list attribute goes with in or not_in.");
    } else if (!fits) {
      value.fail("value_type_mismatch",
                 fmt::format("The attribute has the type {}, and the column {}.", spell(attribute->type), spell(type)));
    }
  }

  void check_value(const Setting& value, const FieldTest& test) const {
    const Domain domain{test.field->type, test.enumeration};
    const auto check = [&](const Setting& literal, Operator op) {
      auto read = read_operand(domain, op, literal.json(), {});
      if (!read) return literal.adopt(std::move(read.error()));
      const auto& members = test.field->members;
      const auto is_member = [&](const ValueRange& range) {
        return std::ranges::count(members, std::get<std::string>(range.first)) > 0;
      };
      if (order_tests.has(test.op) && !members.empty() && !std::ranges::all_of(*read, is_member)) {
        literal.fail("value_type_mismatch",
                     fmt::format("An enum has an order only among its own values: {}.", join(members, ", ")));
      }
    };
    const bool takes_list = test.op == Operator::in || test.op == Operator::not_in;
    const auto& items = value.json().items();
    if (value.json().is_object() && test.op != Operator::between && !null_tests.has(test.op)) {
      check_attribute(value, test, takes_list);
    } else if (std::ranges::any_of(items, &Json::is_object) &&
               (takes_list || (test.op == Operator::between && items.size() == 2))) {
      for (const Setting& item : value.items())
        item.json().is_object() ? check_attribute(item, test, false) : check(item, Operator::equal);
    } else {
      check(value, test.op);
    }
  }

  [[nodiscard]] Rule read_column_test(const Setting& setting, std::string_view path) const {
    const Field* field = resource_->field(path);
    // The table's name goes before an exposed one, but a column that comes or goes must not change which is meant.
    const Column* exposed = resource_->column(path);
    if (exposed && exposed->field && (field ? field->is_new : !resource_->withholds(path))) field = exposed->field;
    if (const std::size_t dot = path.find('.'); !field && dot != std::string_view::npos) {
      const Relation* relation = find_relation(path.substr(0, dot), setting["column"]);
      if (!relation) return never();
      return related(
          *relation, Quantifier::any,
          RuleReader(*policy_, &relation->target(), named_bytes_).read_column_test(setting, path.substr(dot + 1)));
    }
    if (!field && setting["column"]) find_field(*resource_, std::string(path), setting["column"]);
    if (!depend_on(field, setting["column"])) return never();
    const auto op =
        setting["operator"].required().word(operators_for(field->type) - list_tests - WordSet{Operator::search});
    const auto written = parse_word<Operator>(setting["operator"].json().text());
    if (!op && written && !list_tests.has(*written) && written != Operator::search) setting.blame_schema();
    if (!op) return never();
    FieldTest test{.field = field, .op = *op, .value = setting["value"].json()};
    // A plain enum limits what plans may ask for, and a scope may name other values.
    const Column* listed = resource_->listing_of(field);
    if (listed && listed->enumeration && listed->enumeration->labelled) test.enumeration = &*listed->enumeration;
    check_value(setting["value"], test);
    return {std::move(test)};
  }

  const Policy* policy_;
  const Resource* resource_;
  std::size_t* named_bytes_;
};

}  // namespace

std::optional<Rule> Loader::callback_at(const Setting& setting) const {
  for (const PolicyPart::Callback& callback : document.callbacks) {
    if (join(callback.keys, ".") != setting.path()) continue;
    return std::visit([](const auto& function) { return Rule{function}; }, callback.function);
  }
  return std::nullopt;
}

Rule load_scope(Loader& loader, const Resource& resource, const Setting& scope, bool* relies) {
  if (auto callback = loader.callback_at(scope)) return *std::move(callback);
  return scope ? RuleReader(loader.policy, &resource, &loader.named_scope_bytes).read(scope, relies) : never();
}

Visibility load_visibility(Loader& loader, const Setting& rule) {
  // A key left empty may have lost its rule to a slip of indentation.
  if (!rule && rule.json().key_position.line == 0) return {};
  auto callback = loader.callback_at(rule);
  std::vector<Rule>& rules = loader.policy.visibility_rules;
  const auto [entry, fresh] =
      loader.visibility_by_spelling.emplace(callback ? rule.path() : rule.json().dump(), rules.size());
  if (fresh)
    rules.push_back(callback ? *std::move(callback)
                             : RuleReader(loader.policy, nullptr, &loader.named_scope_bytes).read(rule));
  return {entry->second};
}

Result<Rule> load_callback_rule(const Policy& policy, const Resource& resource, const Json& rule) {
  Error error{.failure = Failure::invalid_policy,
              .message = fmt::format("A scope callback of {} returned a bad rule.", resource.name)};
  std::size_t named_bytes = 0;
  Rule read = RuleReader(policy, &resource, &named_bytes).read(Setting(rule, error.issues));
  if (!error.issues.empty()) return error;
  return read;
}

}  // namespace querygate
