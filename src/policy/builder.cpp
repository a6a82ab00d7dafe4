#include <algorithm>

#include "querygate/policy_builder.hpp"

namespace querygate {

namespace rule {
namespace {
Json group(std::string_view connective, Json::Array rules) {
  return Json::object({{"operator", connective}, {"conditions", std::move(rules)}});
}
}  // namespace

Json everyone() { return "public"; }
Json nobody() { return "none"; }
Json caller(std::string_view attribute) { return Json::object({{"caller", attribute}}); }
Json where(std::string_view column, std::string_view op, Json value) {
  return Json::object({{"column", column}, {"operator", op}, {"value", std::move(value)}});
}
Json caller_is(std::string_view attribute, std::string_view op, Json value) {
  return Json::object({{"caller", attribute}, {"operator", op}, {"value", std::move(value)}});
}
Json through(std::string_view relation) { return Json::object({{"through", relation}}); }
Json related(std::string_view relation, std::string_view quantifier, Json filters) {
  Json test = Json::object({{"relation", relation}, {"operator", quantifier}});
  if (!filters.is_null()) test.set("filters", std::move(filters));
  return test;
}
Json all_of(Json::Array rules) { return group("and", std::move(rules)); }
Json any_of(Json::Array rules) { return group("or", std::move(rules)); }
Json none_of(Json::Array rules) { return group("not", {any_of(std::move(rules))}); }
}  // namespace rule

void PolicyPart::put(std::string_view key, Json value) {
  std::erase_if(callbacks_, [&](const Callback& callback) { return callback.keys.front() == key; });
  document_.set(key, std::move(value));
}

void PolicyPart::put_callback(std::string_view key, std::variant<ScopeCallback, VisibilityCallback> function) {
  put(key, "callback");
  callbacks_.push_back({{std::string(key)}, std::move(function)});
}

// A repeated name is kept, so that loading reports it as it does in a file.
void PolicyPart::put_entry(std::string_view section, std::string_view name, Json value) {
  if (!document_.find(section)) document_.set(section, Json::object());
  Json& entries = std::ranges::find(document_.edit_members(), section, &Json::Member::key)->value;
  entries.edit_members().push_back({std::string(name), std::move(value)});
}

void PolicyPart::put_part(std::string_view section, std::string_view name, const PolicyPart& part) {
  put_entry(section, name, part.document_);
  for (Callback callback : part.callbacks_) {
    callback.keys.insert(callback.keys.begin(), {std::string(section), std::string(name)});
    callbacks_.push_back(std::move(callback));
  }
}

void PolicyPart::put_item(std::string_view section, const PolicyPart& part) {
  Json items = document_[section].is_array() ? document_[section] : Json::array();
  for (Callback callback : part.callbacks_) {
    callback.keys.insert(callback.keys.begin(), {std::string(section), std::to_string(items.items().size())});
    callbacks_.push_back(std::move(callback));
  }
  items.push(part.document_);
  document_.set(section, std::move(items));
}

ColumnBuilder& ColumnBuilder::variant(Json when, ColumnBuilder grants) {
  return variant(grants.set("when", std::move(when)));
}
ColumnBuilder& ColumnBuilder::variant(VisibilityCallback when, ColumnBuilder grants) {
  grants.put_callback("when", std::move(when));
  return variant(grants);
}
ColumnBuilder& ColumnBuilder::variant(const ColumnBuilder& grants) {
  put_item("variants", grants);
  return *this;
}

RelationBuilder& RelationBuilder::match(std::string_view own_column, std::string target_column) {
  put_entry("match", own_column, std::move(target_column));
  return *this;
}
RelationBuilder& RelationBuilder::via(std::string link_resource, Json from, Json to) {
  return set("via",
             Json::object({{"resource", std::move(link_resource)}, {"from", std::move(from)}, {"to", std::move(to)}}));
}
RelationBuilder& RelationBuilder::scope(ScopeCallback callback) {
  put_callback("scope", std::move(callback));
  return *this;
}

ResourceBuilder& ResourceBuilder::scope(ScopeCallback callback) {
  put_callback("scope", std::move(callback));
  return *this;
}
ResourceBuilder& ResourceBuilder::column(std::string_view name, const ColumnBuilder& column) {
  put_part("columns", name, column);
  return *this;
}
ResourceBuilder& ResourceBuilder::relation(std::string_view name, const RelationBuilder& relation) {
  put_part("relations", name, relation);
  return *this;
}

PolicyBuilder& PolicyBuilder::set(std::string_view key, Json value) {
  put(key, std::move(value));
  return *this;
}
PolicyBuilder& PolicyBuilder::source(std::string_view name, std::string url) {
  put_entry("sources", name, std::move(url));
  return *this;
}
PolicyBuilder& PolicyBuilder::caller(std::string_view attribute, Json type) {
  put_entry("caller", attribute, std::move(type));
  return *this;
}
PolicyBuilder& PolicyBuilder::limit(std::string_view name, std::int64_t value) {
  put_entry("limits", name, value);
  return *this;
}
PolicyBuilder& PolicyBuilder::audit(std::string file, bool sync) {
  return set("audit", Json::object({{"file", std::move(file)}, {"sync", sync}}));
}
PolicyBuilder& PolicyBuilder::resource(std::string_view name, const ResourceBuilder& resource) {
  put_part("resources", name, resource);
  return *this;
}
PolicyBuilder& PolicyBuilder::tool(std::string_view name, Json definition) {
  put_entry("tools", name, std::move(definition));
  return *this;
}

}  // namespace querygate
