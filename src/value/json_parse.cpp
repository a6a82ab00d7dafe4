#include "value/json_parse.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>

#include "value/text.hpp"

namespace querygate {
namespace {

namespace ondemand = simdjson::ondemand;

const std::string* repeated_key(const Json::Object& members) {
  if (members.size() <= 12) {
    for (auto later = members.begin(); later != members.end(); ++later) {
      if (std::ranges::find(members.begin(), later, later->key, &Json::Member::key) != later) return &later->key;
    }
    return nullptr;
  }
  std::vector<const std::string*> keys;
  keys.reserve(members.size());
  for (const auto& member : members) keys.push_back(&member.key);
  const auto text = [](const std::string* key) -> const std::string& { return *key; };
  std::ranges::sort(keys, {}, text);
  const auto found = std::ranges::adjacent_find(keys, {}, text);
  return found == keys.end() ? nullptr : *found;
}

/// Copies simdjson's values into a `Json`. simdjson throws on bad syntax; our own refusals land in `refusal`.
class Copier {
 public:
  explicit Copier(int max_depth) : max_depth_(max_depth) {}

  std::optional<Issue> refusal;
  /// The start of the last value that was met, since simdjson forgets its place on most errors.
  const char* reached = nullptr;

  template <typename Source>
  Json copy(Source&& source, int depth) {
    reached = static_cast<std::string_view>(source.raw_json_token()).data();
    switch (static_cast<ondemand::json_type>(source.type())) {
      case ondemand::json_type::object:
        return fits(depth) ? copy_object(source.get_object(), depth) : Json();
      case ondemand::json_type::array:
        return fits(depth) ? copy_array(source.get_array(), depth) : Json();
      case ondemand::json_type::string:
        return static_cast<std::string_view>(source.get_string());
      case ondemand::json_type::boolean:
        return static_cast<bool>(source.get_bool());
      case ondemand::json_type::number: {
        const std::string_view token = source.raw_json_token();
        static_cast<void>(static_cast<double>(source.get_double()));
        return Json::number(std::string(trim(token)));
      }
      default:
        if (!static_cast<bool>(source.is_null())) throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
        return {};
    }
  }

 private:
  bool fits(int depth) {
    if (depth < max_depth_) return true;
    refusal = Issue{.code = "plan_too_large", .message = fmt::format("JSON may nest {} levels at most.", depth)};
    return false;
  }

  void locate_under(std::string_view step) {
    if (refusal && refusal->code == "duplicate_key") refusal->path = fmt::format("{}.{}", clip(step), refusal->path);
  }

  Json copy_object(ondemand::object object, int depth) {
    Json::Object members;
    members.reserve(4);
    for (ondemand::field field : object) {
      std::string key(static_cast<std::string_view>(field.unescaped_key()));
      Json value = copy(field.value(), depth + 1);
      if (refusal) {
        locate_under(key);
        return {};
      }
      members.push_back({std::move(key), std::move(value)});
    }
    if (const std::string* key = repeated_key(members)) {
      refusal = Issue{.path = clip(*key),
                      .code = "duplicate_key",
                      .message = fmt::format("The key {} appears twice in one object. Keep one.", quote(*key))};
    }
    return members;
  }

  Json copy_array(ondemand::array array, int depth) {
    Json::Array items;
    for (ondemand::value item : array) {
      items.push_back(copy(item, depth + 1));
      if (refusal) {
        locate_under(std::to_string(items.size() - 1));
        return {};
      }
    }
    return items;
  }

  int max_depth_;
};

std::string_view cause_of(simdjson::error_code error) {
  switch (error) {
    case simdjson::UTF8_ERROR:
      return "the text is not UTF-8. Save it as UTF-8.";
    case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
      return "the text does not end with the bracket that closes it.";
    case simdjson::TAPE_ERROR:
    case simdjson::INCORRECT_TYPE:
      return "keys and texts need straight double quotes, commas go between items only, and there are no comments.";
    default:
      return simdjson::error_message(error);
  }
}

Issue malformed(std::string_view text, std::optional<std::size_t> offset, std::string_view cause) {
  Issue issue{.code = "invalid_json", .message = fmt::format("Not valid JSON: {}", cause)};
  if (offset && *offset <= text.size()) {
    const std::string_view before = text.substr(0, *offset);
    issue.message = fmt::format("Not valid JSON near line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                                before.size() - (before.rfind('\n') + 1) + 1, cause);
  }
  return issue;
}

}  // namespace

Result<Json, Issue> Json::parse(std::string_view text) { return parse_json(text, max_depth); }

Result<Json, Issue> parse_json(std::string_view text, int max_depth) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      text.substr(0, 2).find('\0') != std::string_view::npos) {
    return malformed(text, {}, "the text is UTF-16. Save it as UTF-8.");
  }
  if (trim(text).empty()) return malformed(text, {}, "the text is empty.");

  // A parser keeps its buffers, so only a small one is kept for the thread's next call.
  thread_local ondemand::parser kept;
  ondemand::parser single_use;
  ondemand::parser& parser = text.size() <= 16384 ? kept : single_use;
  const simdjson::padded_string padded(text);
  ondemand::document document;
  if (const auto error = parser.iterate(padded).get(document)) {
    return malformed(text, {}, cause_of(error));
  }
  const auto offset = [&]() -> std::optional<std::size_t> {
    const char* at = nullptr;
    if (document.current_location().get(at) != simdjson::SUCCESS) return std::nullopt;
    return static_cast<std::size_t>(at - padded.data());
  };
  Copier copier(max_depth);
  try {
    Json json = copier.copy(document, 0);
    if (copier.refusal) return *copier.refusal;
    if (!json.is_null() && offset()) return malformed(text, offset(), "more text follows the value.");
    if (json.is_null() && trim(text) != "null") return malformed(text, {}, "more text follows the value.");
    return json;
  } catch (const simdjson::simdjson_error& error) {
    std::optional<std::size_t> place;
    if (copier.reached && error.error() != simdjson::INCOMPLETE_ARRAY_OR_OBJECT)
      place = static_cast<std::size_t>(copier.reached - padded.data());
    return malformed(text, place, cause_of(error.error()));
  }
}

}  // namespace querygate
