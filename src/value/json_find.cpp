#include "value/json_find.hpp"

// Otherwise the parser has another size in an unoptimised build than in the shared library.
#define SIMDJSON_DEVELOPMENT_CHECKS 0
#include <simdjson.h>

namespace querygate {

std::optional<std::string_view> find_json_object(std::string_view text, std::string_view pointer) {
  thread_local simdjson::ondemand::parser kept;
  simdjson::ondemand::parser single_use;
  const simdjson::padded_string padded(text);
  simdjson::ondemand::document document;
  simdjson::ondemand::object object;
  std::string_view raw;
  if ((text.size() <= 16384 ? kept : single_use).iterate(padded).get(document) != simdjson::SUCCESS ||
      document.at_pointer(pointer).get(object) != simdjson::SUCCESS ||
      object.raw_json().get(raw) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  return text.substr(static_cast<std::size_t>(raw.data() - padded.data()), raw.size());
}

}  // namespace querygate
