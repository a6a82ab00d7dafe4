#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "querygate/caller.hpp"

namespace querygate {

/// The scope grammar of the policy file, as values.
namespace rule {
Json everyone();
Json nobody();
/// The value of a caller attribute, for use in `where`.
Json caller(std::string_view attribute);
Json where(std::string_view column, std::string_view op, Json value = {});
Json caller_is(std::string_view attribute, std::string_view op, Json value);
Json through(std::string_view relation);
Json related(std::string_view relation, std::string_view quantifier, Json filters = {});
Json all_of(Json::Array rules);
Json any_of(Json::Array rules);
Json none_of(Json::Array rules);
}  // namespace rule

/// Callbacks run on every request, from any thread. One that throws, or returns a rule that does not check, fails
/// the request.
using ScopeCallback = std::function<Json(const Caller&)>;
using VisibilityCallback = std::function<bool(const Caller&)>;

/// One mapping of a policy. Each method sets the key of the same name in the policy file, `set` reaches the rest, and
/// `Gate::open` checks the whole as it checks a file.
class PolicyPart {
 public:
  struct Callback {
    /// The keys that lead from this mapping to the callback.
    std::vector<std::string> keys;
    std::variant<ScopeCallback, VisibilityCallback> function;
  };

  [[nodiscard]] const Json& document() const { return document_; }
  [[nodiscard]] const std::vector<Callback>& callbacks() const { return callbacks_; }

 protected:
  void put(std::string_view key, Json value);
  void put_callback(std::string_view key, std::variant<ScopeCallback, VisibilityCallback> function);
  void put_entry(std::string_view section, std::string_view name, Json value);
  void put_part(std::string_view section, std::string_view name, const PolicyPart& part);
  void put_item(std::string_view section, const PolicyPart& part);

 private:
  Json document_ = Json::object();
  std::vector<Callback> callbacks_;
};

template <typename Self>
class PolicyElement : public PolicyPart {
 public:
  Self& set(std::string_view key, Json value) {
    put(key, std::move(value));
    return static_cast<Self&>(*this);
  }
  Self& description(std::string text) { return set("description", std::move(text)); }
  Self& visible_when(Json caller_rule) { return set("visible_when", std::move(caller_rule)); }
  Self& visible_when(VisibilityCallback callback) {
    put_callback("visible_when", std::move(callback));
    return static_cast<Self&>(*this);
  }

 private:
  PolicyElement() = default;
  friend Self;
};

using Names = std::vector<std::string>;

class ColumnBuilder : public PolicyElement<ColumnBuilder> {
 public:
  ColumnBuilder() = default;
  ColumnBuilder& as(std::string name) { return set("as", std::move(name)); }
  ColumnBuilder& type(std::string name) { return set("type", std::move(name)); }
  ColumnBuilder& unit(std::string unit) { return set("unit", std::move(unit)); }
  ColumnBuilder& one_of(Json::Array values) { return set("enum", std::move(values)); }
  ColumnBuilder& open(bool on = true) { return set("open", on); }
  ColumnBuilder& selectable(bool on) { return set("selectable", on); }
  ColumnBuilder& sortable(bool on = true) { return set("sortable", on); }
  ColumnBuilder& groupable(bool on = true) { return set("groupable", on); }
  ColumnBuilder& computable(bool on = true) { return set("computable", on); }
  ColumnBuilder& redact(bool on = true) { return set("redact", on); }
  ColumnBuilder& filterable(const Names& operators) { return set("filterable", Json::list(operators)); }
  ColumnBuilder& aggregatable(const Names& functions) { return set("aggregatable", Json::list(functions)); }
  ColumnBuilder& groupable_by(const Names& buckets) { return set("groupable_by", Json::list(buckets)); }
  ColumnBuilder& filter_values(Json::Array values) { return set("filter_values", std::move(values)); }
  ColumnBuilder& mask(std::string name) { return set("mask", std::move(name)); }
  /// Adds a variant: the grants and mask for callers who pass the test and no earlier one.
  ColumnBuilder& variant(Json when, ColumnBuilder grants);
  ColumnBuilder& variant(VisibilityCallback when, ColumnBuilder grants);
  /// Adds the last variant, for all other callers. Without one, the column is hidden from them.
  ColumnBuilder& variant(const ColumnBuilder& grants);
};

class RelationBuilder : public PolicyElement<RelationBuilder> {
 public:
  explicit RelationBuilder(std::string resource) { put("resource", std::move(resource)); }
  RelationBuilder& many(bool on = true) { return set("many", on); }
  /// Call it once for each column of a composite key.
  RelationBuilder& match(std::string_view own_column, std::string target_column);
  /// `from` maps own columns to the link's, and `to` the link's to the target's.
  RelationBuilder& via(std::string link_resource, Json from, Json to);
  RelationBuilder& scope(Json rule) { return set("scope", std::move(rule)); }
  RelationBuilder& scope(ScopeCallback callback);
  RelationBuilder& when(Json rule) { return set("when", std::move(rule)); }
  RelationBuilder& with_deleted(bool on = true) { return set("with_deleted", on); }
};

class ResourceBuilder : public PolicyElement<ResourceBuilder> {
 public:
  ResourceBuilder() = default;
  ResourceBuilder& table(std::string name) { return set("table", std::move(name)); }
  ResourceBuilder& schema(std::string name) { return set("schema", std::move(name)); }
  ResourceBuilder& source(std::string name) { return set("source", std::move(name)); }
  ResourceBuilder& root(bool on) { return set("root", on); }
  ResourceBuilder& open(bool on = true) { return set("open", on); }
  ResourceBuilder& key(const Names& columns) { return set("key", Json::list(columns)); }
  ResourceBuilder& soft_delete(std::string column) { return set("soft_delete", std::move(column)); }
  ResourceBuilder& default_limit(int rows) { return set("default_limit", rows); }
  ResourceBuilder& max_limit(int rows) { return set("max_limit", rows); }
  ResourceBuilder& scope(Json rule) { return set("scope", std::move(rule)); }
  ResourceBuilder& scope(ScopeCallback callback);
  ResourceBuilder& column(std::string_view name, const ColumnBuilder& column = {});
  ResourceBuilder& relation(std::string_view name, const RelationBuilder& relation);
};

/// Builds in code what a policy file holds. Relative paths are relative to the working directory.
class PolicyBuilder : public PolicyPart {
 public:
  PolicyBuilder() { put("version", 1); }
  PolicyBuilder& set(std::string_view key, Json value);
  PolicyBuilder& source(std::string url) { return set("source", std::move(url)); }
  PolicyBuilder& source(std::string_view name, std::string url);
  PolicyBuilder& timezone(Json name_or_caller) { return set("timezone", std::move(name_or_caller)); }
  /// `type` is a type's name, or a list of one for a list attribute.
  PolicyBuilder& caller(std::string_view attribute, Json type);
  PolicyBuilder& limit(std::string_view name, std::int64_t value);
  PolicyBuilder& audit(std::string file, bool sync = false);
  PolicyBuilder& resource(std::string_view name, const ResourceBuilder& resource);
  PolicyBuilder& tool(std::string_view name, Json definition);
};

}  // namespace querygate
