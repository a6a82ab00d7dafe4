#pragma once

#include "querygate/json.hpp"

// Strict tools, whose schema the provider enforces while decoding. Each provider takes its own subset of JSON Schema.
namespace querygate::tools {

/// The schema with every property required and the optional ones nullable. Empty if it is over an OpenAI limit.
std::optional<Json> strict_for_openai(const Json& schema);

/// Anthropic's limits hold for all the strict tools of a request together.
class AnthropicBudget {
 public:
  /// Whether the schema can be strict as it is. If so, it uses up its share.
  bool admit(const Json& schema);

 private:
  std::size_t tools_ = 0;
  std::size_t optional_parameters_ = 0;
  std::size_t unions_ = 0;
};

/// The schema in the keywords that every provider takes. Its objects are no longer closed; calls are still checked.
Json portable_form(Json schema);

/// Gemini refuses an empty label, and OpenAI one that JSON must escape. An enum with either becomes a description.
Json without_awkward_enums(Json schema);

/// The schema for Gemini's `parameters`. Empty if it has an object without properties, which that cannot express.
std::optional<Json> plain_for_gemini(const Json& schema);

}  // namespace querygate::tools
