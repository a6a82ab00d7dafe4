#include "querygate/caller.hpp"

namespace querygate {

Result<Caller> Caller::parse(std::string_view json) {
  auto parsed = Json::parse(json);
  if (!parsed) return Error{.failure = Failure::invalid_usage, .message = "The caller: " + parsed.error().message};
  return from(*std::move(parsed));
}

Result<Caller> Caller::from(Json attributes) {
  if (!attributes.is_object()) {
    return Error{.failure = Failure::invalid_usage,
                 .message = R"(The caller must be a JSON object, such as {"id": "u7", "tenant_id": 1}.)"};
  }
  Caller caller;
  caller.attributes_ = std::move(attributes);
  return caller;
}

}  // namespace querygate
