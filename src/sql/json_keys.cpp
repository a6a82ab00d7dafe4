#include <fmt/core.h>
#include <utf8.h>

#include <set>

#include "sql/dialect.hpp"

// Naming a member of a JSON document, for engines that take its keys as one path.
namespace querygate {
namespace {

/// What a JSON encoder escapes without need.
struct Encoder {
  bool beyond_ascii;
  bool slash;
  std::u16string_view signs;
  bool in_capitals;
};

constexpr auto encoders = std::to_array<Encoder>({
    {true, false, u"", false},       // Python
    {true, true, u"", false},        // PHP
    {false, true, u"", false},       // PHP, told to keep Unicode
    {false, false, u"<>&", false},   // Go, Rails
    {true, false, u"<>&'+`", true},  // .NET
});

std::string spelled_by(const Encoder& encoder, const std::string& key) {
  std::u16string spelled;
  for (const char16_t unit : utf8::utf8to16(key)) {
    if ((encoder.beyond_ascii && unit > 0x7F) || encoder.signs.find(unit) != std::u16string_view::npos) {
      const unsigned code = unit;
      spelled += utf8::utf8to16(encoder.in_capitals ? fmt::format("\\u{:04X}", code) : fmt::format("\\u{:04x}", code));
      continue;
    }
    if (encoder.slash && unit == u'/') spelled += u'\\';
    spelled += unit;
  }
  return utf8::utf16to8(spelled);
}

}  // namespace

Sql Dialect::bind_json_path(const Field& field) {
  std::string path = "$";
  for (const std::string& key : field.json_path) path += ".\"" + key + '"';
  return parameters.add(std::move(path));
}

Sql Dialect::with_plain_keys(const Field& field, Sql document) {
  for (const std::string& key : field.json_path) {
    std::set<std::string> spellings;
    for (const Encoder& encoder : encoders) spellings.insert(spelled_by(encoder, key));
    spellings.erase(key);
    for (const std::string& escaped : spellings)
      document =
          sql("replace($0, $1, $2)", document, parameters.add('"' + escaped + '"'), parameters.add('"' + key + '"'));
  }
  return document;
}

}  // namespace querygate
