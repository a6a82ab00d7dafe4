#include "engine/url.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "value/text.hpp"

namespace querygate {
namespace {

constexpr std::string_view pool_options =
    " connectionlimit pooltimeout sockettimeout maxidleconnectionlifetime maxconnectionlifetime pgbouncer "
    "statementcachesize preparedstatementcachesize pool poolsize maxoverflow poolrecycle poolpreping checkouttimeout "
    "reapingfrequency idletimeout maxconnections minconnections preparedstatements advisorylocks reconnect "
    "autoreconnect "
    "timeout logintimeout readtimeout writetimeout connmaxage connhealthchecks atomicrequests autocommit "
    "preparethreshold tcpkeepalive cacheprepstmts prepstmtcachesize prepstmtcachesqllimit useserverprepstmts "
    "rewritebatchedstatements rewritebatchedinserts defaultrowfetchsize supa ";

}  // namespace

bool is_among(std::string_view names, const std::string& name) {
  return !name.empty() && contains(names, ' ' + name + ' ');
}

std::string bare(std::string_view text) {
  std::string name = lower(text);
  std::erase_if(name, [](char c) { return c == '_' || c == '-'; });
  return name;
}

Url Url::of(std::string_view text, const std::string& directory) {
  const bool of_jdbc = text.starts_with("jdbc:");
  if (of_jdbc) text.remove_prefix(std::string_view("jdbc:").size());
  const std::size_t colon = text.find(':');
  const std::string scheme = colon == std::string_view::npos ? "" : lower(text.substr(0, colon));
  return {scheme, bare(scheme.substr(0, scheme.find('+'))), text.substr(colon + 1), of_jdbc, directory};
}

UrlParts UrlParts::of(std::string_view rest, bool of_jdbc) {
  const std::size_t mark = std::min(rest.find('?'), rest.size());
  UrlParts parts{.place = std::string(rest.substr(0, mark))};
  for (const std::string_view option : split(rest.substr(std::min(mark + 1, rest.size())), '&')) {
    const std::string_view key = option.substr(0, option.find('='));
    std::string value;
    // JDBC has the account among the options, where an @ needs no escape.
    for (const char c : option.substr(std::min(key.size() + 1, option.size())))
      value += of_jdbc && c == '@' ? "%40" : std::string(1, c);
    if (!option.empty()) parts.options.push_back({std::string(key), value, bare(key)});
  }
  parts.take(pool_options);
  return parts;
}

bool UrlParts::has(std::string_view names) const {
  return std::ranges::any_of(options, [&](const Option& option) { return is_among(names, option.name); });
}

std::string UrlParts::take(std::string_view names) {
  std::string value;
  std::erase_if(options, [&](const Option& option) {
    if (is_among(names, option.name)) value = option.value;
    return is_among(names, option.name);
  });
  return value;
}

void UrlParts::give(const std::string& key, const std::string& value) {
  if (!value.empty()) options.push_back({key, value, bare(key)});
}

void UrlParts::take_account() {
  if (contains(place, "@") || !has(" user ")) return;
  const std::string password = take(" password ");
  std::string account = take(" user ") + (password.empty() ? "" : ":");
  for (const char c : password) account += contains("/#?", {&c, 1}) ? fmt::format("%{:02X}", c) : std::string(1, c);
  place.insert(2, account + '@');
}

std::string UrlParts::url(std::string_view scheme) const {
  std::string text = fmt::format("{}:{}", scheme, place);
  for (const Option& option : options)
    text += fmt::format("{}{}={}", &option == options.data() ? '?' : '&', option.key, option.value);
  return text;
}

}  // namespace querygate
