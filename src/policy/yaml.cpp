#include "policy/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// How much aliases may add to a document: a value counts 64, plus its text.
constexpr std::size_t max_alias_weight = std::size_t{64} << 20U;

Position position_of(const YAML::Mark& mark) {
  return {static_cast<std::uint32_t>(mark.line + 1), static_cast<std::uint32_t>(mark.column + 1)};
}

Json plain_scalar(const std::string& text) {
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
class Assembler : public YAML::EventHandler {
 public:
  explicit Assembler(std::size_t& copied_weight) : copied_weight_(copied_weight) {}

  Json document;

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(started_, true)) throw YAML::ParserException(mark, "a second document starts here; keep one");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { finish({.mark = mark, .anchor = anchor}); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    if (tag != "?" && tag != "!" && tag != "tag:yaml.org,2002:str") {
      throw YAML::ParserException(mark, fmt::format("{} reads as a YAML tag; put the text in quotes", quote(tag)));
    }
    if (!is_utf8(text)) throw YAML::ParserException(mark, "this text is not UTF-8; save the file as UTF-8");
    finish({.value = tag == "?" ? plain_scalar(text) : Json(text),
            .mark = mark,
            .anchor = anchor,
            .weight = 64 + text.size()});
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) throw YAML::ParserException(mark, "this alias is inside the value that it names");
    charge(found->second, mark);
    finish(
        {.value = found->second.value, .mark = mark, .weight = found->second.weight, .height = found->second.height});
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({.value = Json::array(), .mark = mark, .anchor = anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({.value = Json::object(), .mark = mark, .anchor = anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Item {
    Json value;
    YAML::Mark mark;
    YAML::anchor_t anchor = 0;
    std::size_t weight = 64;
    int height = 0;
    std::optional<Json> key;
  };

  void charge(const Item& copied, const YAML::Mark& mark) {
    copied_weight_ += copied.weight;
    if (copied_weight_ > max_alias_weight) throw YAML::ParserException(mark, "aliases expand to more than 64 MB");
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
    if (item.height >= Json::max_depth) throw YAML::ParserException(item.mark, "values nest more than 100 levels deep");
    item.value.position = position_of(item.mark);
    if (item.anchor != 0) {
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
      throw YAML::ParserException(item.mark, "a key must be text; put it in quotes");
    }
  }

  std::vector<Item> open_;
  std::map<YAML::anchor_t, Item> anchored_;
  std::size_t& copied_weight_;
  bool started_ = false;
};

}  // namespace

Result<Json, Issue> parse_yaml(const std::string& text) {
  std::size_t alias_weight = 0;
  return parse_yaml(text, alias_weight);
}

Result<Json, Issue> parse_yaml(const std::string& text, std::size_t& alias_weight) {
  if (text.size() > max_yaml_bytes) return Issue{.code = "invalid_yaml", .message = "The file is larger than 32 MB."};
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    Assembler assembler(alias_weight);
    while (parser.HandleNextDocument(assembler)) {
    }
    return std::move(assembler.document);
  } catch (const YAML::Exception& error) {
    std::string cause = error.msg == YAML::ErrorMsg::BAD_FILE ? "values nest too deeply" : error.msg;
    if (text.starts_with('\t') || contains(text, "\n\t"))
      cause += ". YAML is indented with spaces, and this file has tabs";
    return Issue{.code = "invalid_yaml",
                 .message = fmt::format("Not valid YAML: {}.", cause),
                 .position = position_of(error.mark)};
  }
}

std::string to_yaml(const Json& value) {
  if (value.is_string()) {
    constexpr std::array special{"true", "false", "null", "yes", "no", "on", "off", "y", "n"};
    return is_word(value.text()) && std::ranges::count(special, lower(value.text())) == 0 ? value.text() : value.dump();
  }
  std::vector<std::string> parts;
  for (const Json& item : value.items()) parts.push_back(to_yaml(item));
  for (const auto& [key, member] : value.members()) parts.push_back(to_yaml(key) + ": " + to_yaml(member));
  if (value.is_array()) return '[' + join(parts, ", ") + ']';
  return value.is_object() ? '{' + join(parts, ", ") + '}' : value.dump();
}

}  // namespace querygate
