#pragma once

#include <string>
#include <string_view>

#include "querygate/json.hpp"

namespace querygate {

/// Who is asking, as the host vouches for it. It never comes from the agent.
class Caller {
 public:
  Caller() = default;
  explicit Caller(std::string id) { set("id", std::move(id)); }

  /// Reads an object of attributes, such as `{"id": "u7", "tenant_id": 1}`.
  static Result<Caller> parse(std::string_view json);
  static Result<Caller> from(Json attributes);

  Caller& set(std::string_view attribute, Json value) {
    attributes_.set(attribute, std::move(value));
    return *this;
  }

  /// Empty when the host gave none.
  [[nodiscard]] const std::string& id() const { return attributes_["id"].text(); }
  [[nodiscard]] const Json& attributes() const { return attributes_; }
  const Json& operator[](std::string_view attribute) const { return attributes_[attribute]; }

  /// A default for an attribute that the caller lacks. It can give a time zone or a calendar, and serve a test of the
  /// caller that is not negated. It never chooses a tenant or a row.
  Caller& assume(std::string_view attribute, Json value) {
    assumed_.set(attribute, std::move(value));
    return *this;
  }
  /// Null if the caller has a value of its own, or there is no default.
  [[nodiscard]] const Json& assumed(std::string_view attribute) const {
    static const Json none;
    return attributes_[attribute].is_null() ? assumed_[attribute] : none;
  }
  [[nodiscard]] const Json& own_or_assumed(std::string_view attribute) const {
    return attributes_[attribute].is_null() ? assumed_[attribute] : attributes_[attribute];
  }

 private:
  Json attributes_ = Json::object();
  Json assumed_;
};

}  // namespace querygate
