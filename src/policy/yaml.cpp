#include "policy/yaml.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// How much aliases may add to a document: a value counts 64, plus its text.
constexpr std::size_t max_alias_weight = std::size_t{64} << 20U;

struct YamlMistake : std::runtime_error {
  YamlMistake(Position position, const std::string& cause) : std::runtime_error(cause), position(position) {}
  Position position;
};

Position position_of(const yaml_mark_t& mark) {
  return {static_cast<std::uint32_t>(mark.line + 1), static_cast<std::uint32_t>(mark.column + 1)};
}

std::string text_of(const yaml_char_t* text) { return text ? reinterpret_cast<const char*>(text) : ""; }

Json plain_scalar(const std::string& text) {
  if (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL") return {};
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  const std::string_view magnitude = std::string_view(text).substr(text.starts_with('-') ? 1 : 0);
  // JSON's spelling only: 007 stays text, since its zeros are meant.
  const bool json_like = !magnitude.empty() && is_digit(magnitude[0]) && is_digit(magnitude.back()) &&
                         !(magnitude.size() > 1 && magnitude[0] == '0' && is_digit(magnitude[1])) &&
                         !contains(lower(text), ".e");
  return json_like && parse_real(text) ? Json::number(text) : Json(text);
}

/// Builds values from parser events, so that an alias is weighed before it is copied.
class Assembler {
 public:
  explicit Assembler(std::size_t& copied_weight) : copied_weight_(copied_weight) {}

  Json document;

  void take(const yaml_event_t& event) {
    const Position mark = position_of(event.start_mark);
    switch (event.type) {
      case YAML_DOCUMENT_START_EVENT:
        if (std::exchange(started_, true)) throw YamlMistake(mark, "a second document starts here; keep one");
        break;
      case YAML_SCALAR_EVENT:
        take_scalar(event, mark);
        break;
      case YAML_ALIAS_EVENT:
        take_alias(text_of(event.data.alias.anchor), mark);
        break;
      case YAML_SEQUENCE_START_EVENT:
        open({.value = Json::array(), .mark = mark, .anchor = text_of(event.data.sequence_start.anchor)});
        break;
      case YAML_MAPPING_START_EVENT:
        open({.value = Json::object(), .mark = mark, .anchor = text_of(event.data.mapping_start.anchor)});
        break;
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        close();
        break;
      default:
        break;
    }
  }

 private:
  struct Item {
    Json value;
    Position mark;
    std::string anchor;
    std::size_t weight = 64;
    int height = 0;
    std::optional<Json> key;
  };

  void take_scalar(const yaml_event_t& event, Position mark) {
    const auto& scalar = event.data.scalar;
    const std::string tag = text_of(scalar.tag);
    if (!tag.empty() && tag != YAML_STR_TAG) {
      throw YamlMistake(mark, fmt::format("{} reads as a YAML tag; put the text in quotes", quote(tag)));
    }
    const std::string text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    finish({.value = tag.empty() && scalar.style == YAML_PLAIN_SCALAR_STYLE ? plain_scalar(text) : Json(text),
            .mark = mark,
            .anchor = text_of(scalar.anchor),
            .weight = 64 + text.size()});
  }

  void take_alias(const std::string& anchor, Position mark) {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) throw YamlMistake(mark, "this alias names no value that ends before it");
    const Item& named = found->second;
    charge(named, mark);
    finish({.value = named.value, .mark = mark, .weight = named.weight, .height = named.height});
  }

  void open(Item item) {
    if (std::ssize(open_) > Json::max_depth) throw YamlMistake(item.mark, "values nest more than 100 levels deep");
    // An anchor that is used again names the new value from here on.
    anchored_.erase(item.anchor);
    open_.push_back(std::move(item));
  }

  void charge(const Item& copied, Position mark) {
    copied_weight_ += copied.weight;
    if (copied_weight_ > max_alias_weight) throw YamlMistake(mark, "aliases expand to more than 64 MB");
  }

  /// Keys under `<<` fill in those that the mapping lacks.
  static void merge(Json& mapping) {
    const Json* found = mapping.find("<<");
    if (!found || (!found->is_object() && !found->is_array())) return;
    const Json::Array sources = found->is_array() ? found->items() : Json::Array{*found};
    Json::Object& members = mapping.edit_members();
    members.erase(std::ranges::find(members, "<<", &Json::Member::key));
    for (const Json& source : sources) {
      for (const Json::Member& member : source.members()) {
        if (!mapping.find(member.key)) members.push_back(member);
      }
    }
  }

  void close() {
    Item item = std::move(open_.back());
    open_.pop_back();
    merge(item.value);
    finish(std::move(item));
  }

  void finish(Item item) {
    if (item.height >= Json::max_depth) throw YamlMistake(item.mark, "values nest more than 100 levels deep");
    item.value.position = item.mark;
    if (!item.anchor.empty()) {
      charge(item, item.mark);
      anchored_[item.anchor] = item;
    }
    if (open_.empty()) {
      document = std::move(item.value);
      return;
    }
    Item& parent = open_.back();
    parent.weight += item.weight;
    parent.height = std::max(parent.height, item.height + 1);
    if (parent.value.is_array()) {
      parent.value.push(std::move(item.value));
    } else if (parent.key) {
      item.value.key_position = parent.key->position;
      if (item.value.is_null()) item.value.position = parent.key->position;
      parent.value.edit_members().push_back({parent.key->text(), std::move(item.value)});
      parent.key.reset();
    } else if (item.value.is_scalar()) {
      parent.key = std::move(item.value);
    } else {
      throw YamlMistake(item.mark, "a key must be text; put it in quotes");
    }
  }

  std::vector<Item> open_;
  std::map<std::string, Item> anchored_;
  std::size_t& copied_weight_;
  bool started_ = false;
};

YamlMistake mistake_of(const yaml_parser_t& parser, const std::string& text) {
  if (parser.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  std::string cause = parser.problem;
  if (parser.error == YAML_READER_ERROR) {
    const std::string_view before = std::string_view(text).substr(0, parser.problem_offset);
    const auto line = static_cast<std::size_t>(std::ranges::count(before, '\n'));
    return {position_of({.line = line, .column = before.size() - (before.rfind('\n') + 1)}),
            contains(cause, "UTF") ? "this text is not UTF-8; save the file as UTF-8"
                                   : cause + "; save the file as plain UTF-8 text"};
  }
  if (parser.context) cause += fmt::format(", {} from line {}", parser.context, parser.context_mark.line + 1);
  if (text.starts_with("```")) cause += ". Remove the Markdown fence";
  if (contains(text, "\xC2\xA0")) cause += ". This file has no-break spaces, which YAML does not count as spaces";
  if (contains(cause, "a tag") || contains(cause, "any token")) cause += ". Text such as != or >= goes in quotes";
  if (text.starts_with('\t') || contains(text, "\n\t"))
    cause += ". YAML is indented with spaces, and this file has tabs";
  return {position_of(parser.problem_mark), cause};
}

/// JSON lets stand some characters that YAML forbids, or reads as line breaks.
std::string yaml_quoted(const Json& text) {
  const std::string json = text.dump();
  std::string quoted;
  for (auto at = json.begin(); at != json.end();) {
    const auto start = at;
    const std::uint32_t code = utf8::unchecked::next(at);
    const bool special = (code >= 0x7F && code <= 0x9F) || code == 0x2028 || code == 0x2029 || code == 0xFEFF ||
                         code == 0xFFFE || code == 0xFFFF;
    quoted += special ? fmt::format("\\u{:04X}", code) : std::string(start, at);
  }
  return quoted;
}

}  // namespace

Result<Json, Issue> parse_yaml(const std::string& text) {
  std::size_t alias_weight = 0;
  return parse_yaml(text, alias_weight);
}

Result<Json, Issue> parse_yaml(const std::string& text, std::size_t& alias_weight) {
  if (text.size() > max_yaml_bytes) return Issue{.code = "invalid_yaml", .message = "The file is larger than 32 MB."};
  yaml_parser_t parser{};
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
  const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> parsing(&parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  try {
    Assembler assembler(alias_weight);
    while (true) {
      yaml_event_t event{};
      if (yaml_parser_parse(&parser, &event) == 0) throw mistake_of(parser, text);
      const std::unique_ptr<yaml_event_t, decltype(&yaml_event_delete)> taken(&event, yaml_event_delete);
      if (event.type == YAML_STREAM_END_EVENT) return std::move(assembler.document);
      assembler.take(event);
    }
  } catch (const YamlMistake& mistake) {
    return Issue{.code = "invalid_yaml",
                 .message = fmt::format("Not valid YAML: {}.", mistake.what()),
                 .position = mistake.position};
  }
}

std::string to_yaml(const Json& value) {
  if (value.is_string()) {
    constexpr std::array special{"true", "false", "null", "yes", "no", "on", "off", "y", "n"};
    return is_word(value.text()) && std::ranges::count(special, lower(value.text())) == 0 ? value.text()
                                                                                          : yaml_quoted(value);
  }
  std::vector<std::string> parts;
  for (const Json& item : value.items()) parts.push_back(to_yaml(item));
  for (const auto& [key, member] : value.members()) parts.push_back(to_yaml(key) + ": " + to_yaml(member));
  if (value.is_array()) return '[' + join(parts, ", ") + ']';
  return value.is_object() ? '{' + join(parts, ", ") + '}' : value.dump();
}

}  // namespace querygate
