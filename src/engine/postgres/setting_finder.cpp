#include "engine/postgres/setting_finder.hpp"

#include <algorithm>

#include "engine/catalog_rows.hpp"
#include "value/text.hpp"

namespace querygate::postgres {
namespace {

constexpr const char* written_functions = R"(
  SELECT p.proname, coalesce(pg_get_function_sqlbody(p.oid), p.prosrc), p.provolatile = 'i'
  FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = p.prolang
  WHERE l.lanname NOT IN ('c', 'internal')
    AND p.pronamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace))";

std::string name_before(std::string_view code) {
  code = code.substr(0, code.find_last_not_of(" \t\r\n\"") + 1);
  const auto start = std::find_if(code.rbegin(), code.rend(), [](char c) {
    return !is_letter(c) && !is_digit(c) && c != '_' && static_cast<unsigned char>(c) < 0x80;
  });
  return lower({start.base(), code.end()});
}

/// Empty unless the code starts with a literal.
std::string quoted_start(std::string_view code) {
  code = trim(code);
  return code.starts_with('\'') ? std::string(code.substr(1, code.find('\'', 1) - 1)) : std::string();
}

/// The keys after a call, as in `) -> 'a'::text) ->> 'b'`. Only brackets, casts and aliases may come between.
std::vector<std::string> keys_after(std::string_view code) {
  std::vector<std::string> keys;
  for (std::size_t arrow = code.find("->"); arrow != std::string_view::npos; arrow = code.find("->")) {
    if (code.substr(0, arrow).find_first_of("(=<>?;") != std::string_view::npos) break;
    const bool is_last = code.substr(arrow).starts_with("->>");
    code.remove_prefix(arrow + (is_last ? 3 : 2));
    if (std::string key = quoted_start(code); !key.empty()) keys.push_back(std::move(key));
    if (is_last) break;
  }
  return keys;
}

}  // namespace

Result<SettingFinder> SettingFinder::read(Connection& connection) {
  SettingFinder finder;
  const Status read = for_each_row(connection, {written_functions}, [&](TextRow& row) {
    finder.functions_.emplace(lower(row[0]), Function{std::move(row[1]), row[2] == "1"});
  });
  return read ? Result<SettingFinder>(std::move(finder)) : read.error();
}

void SettingFinder::for_each_call(const std::string& condition,
                                  const std::function<void(const std::string&, std::string_view)>& visit) const {
  std::set<std::string> called;
  for (std::vector<std::string_view> pending{condition}; !pending.empty();) {
    const std::string_view code = pending.back();
    pending.pop_back();
    for (std::size_t at = code.find('('); at != std::string_view::npos; at = code.find('(', at + 1)) {
      const std::string name = name_before(code.substr(0, at));
      visit(name, code.substr(at + 1));
      if (!called.insert(name).second) continue;
      for (auto [each, end] = functions_.equal_range(name); each != end; ++each)
        pending.emplace_back(each->second.body);
    }
  }
}

std::set<std::string> SettingFinder::settings_in(const std::string& condition) const {
  std::set<std::string> settings;
  for_each_call(condition, [&](const std::string& name, std::string_view rest) {
    if (name == "current_setting") settings.insert(lower(quoted_start(rest)));
  });
  return settings;
}

std::string SettingFinder::immutable_reader_in(const std::string& condition) const {
  std::string found;
  for_each_call(condition, [&](const std::string& name, std::string_view /*rest*/) {
    for (auto [each, end] = functions_.equal_range(name); each != end; ++each) {
      if (each->second.is_immutable && !settings_in(each->second.body).empty()) found = name;
    }
  });
  return found;
}

std::set<std::vector<std::string>> SettingFinder::keys_read_from(const std::string& setting,
                                                                 const std::string& condition) const {
  std::set<std::vector<std::string>> chains;
  for_each_call(condition, [&](const std::string& name, std::string_view rest) {
    const bool gives_it =
        name == "current_setting" ? lower(quoted_start(rest)) == setting : settings_in(name + '(').contains(setting);
    if (auto keys = gives_it ? keys_after(rest) : std::vector<std::string>(); !keys.empty())
      chains.insert(std::move(keys));
  });
  return chains;
}

}  // namespace querygate::postgres
