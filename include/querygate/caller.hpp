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

 private:
  Json attributes_ = Json::object();
};

}  // namespace querygate
