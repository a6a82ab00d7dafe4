#include "policy/setting.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>

#include "value/number.hpp"

namespace querygate {
namespace {

/// The mistakes that turn on a table's columns and their types.
bool turns_on_schema(std::string_view code) {
  constexpr auto codes = std::to_array<std::string_view>(
      {"unknown_table", "unknown_column", "type_does_not_fit", "grant_does_not_fit", "value_type_mismatch",
       "value_not_in_enum", "operator_not_allowed", "invalid_arguments", "row_security"});
  return std::ranges::count(codes, code) > 0;
}

}  // namespace

Setting Setting::child(std::string_view key, const Json& value) const {
  Setting inner(value, *issues_);
  inner.key_ = key;
  inner.takes_variables_ = takes_variables_;
  if (!path_) static_cast<void>(path());
  inner.parent_path_ = path_;
  if (inner.position_.line == 0) inner.position_ = position();
  return inner;
}

const std::string& Setting::path() const {
  if (!path_)
    path_ =
        std::make_shared<const std::string>(parent_path_ && !parent_path_->empty() ? *parent_path_ + '.' + key_ : key_);
  return *path_;
}

Setting Setting::replaced_by(const Json& value) const {
  Setting other = *this;
  other.json_ = &value;
  if (value.position.line != 0) other.position_ = value.position;
  return other;
}

Setting Setting::operator[](std::string_view key) const { return child(key, (*json_)[key]); }

Setting Setting::with_variables() const {
  Setting same = *this;
  same.takes_variables_ = true;
  return same;
}

bool Setting::reads_variable() const { return takes_variables_ && contains(json_->text(), "${"); }

std::string Setting::filled() const { return reads_variable() ? expanded() : json_->text(); }

void Setting::fail(std::string code, std::string message, std::string did_you_mean) const {
  // An unset variable is the cause of whatever else is wrong with the value.
  if (const auto unset = reads_variable() ? secret().problem : std::nullopt) {
    issues_->push_back(*unset);
    return;
  }
  issues_->push_back({path(), std::move(code), std::move(message), std::move(did_you_mean), position_});
  if (turns_on_schema(issues_->back().code)) blame_schema();
}

void Setting::fail_at_key(std::string code, std::string message, std::string did_you_mean) const {
  fail(std::move(code), std::move(message), std::move(did_you_mean));
  issues_->back().position = position();
}

void Setting::adopt(Issue issue) const {
  Setting place = *this;
  for (const std::string_view step : split(issue.path, '.')) {
    const auto index = static_cast<std::size_t>(parse_integer(step).value_or(-1));
    if (index < place.json().items().size()) {
      place = place.child(step, place.json().items()[index]);
    } else if (!step.empty()) {
      place = place[step];
    }
  }
  place.fail(std::move(issue.code), std::move(issue.message), std::move(issue.did_you_mean));
}

void Setting::allow(std::initializer_list<std::string_view> keys) const {
  // A large policy has a mapping for every column, and nearly all are sound.
  const auto sound = [&](const Json::Member& member) {
    return std::ranges::find(keys, member.key) != keys.end() && json_->find(member.key) == &member.value;
  };
  if (json_->is_object() && std::ranges::all_of(json_->members(), sound)) return;
  for (const Setting& entry : entries()) {
    if (std::ranges::count(keys, entry.key_) > 0) continue;
    entry.fail_at_key("unknown_key",
                      fmt::format("Unknown key {}. The keys here are: {}.", quote(entry.key_), join(keys, ", ")),
                      suggest(entry.key_, keys));
  }
}

std::vector<Setting> Setting::entries() const {
  if (*this && !json_->is_object()) fail("invalid_type", "Expected a mapping of keys to values.");
  std::vector<Setting> found;
  std::map<std::string_view, Position> seen;
  for (const auto& [key, value] : json_->members()) {
    const auto [first, fresh] = seen.emplace(key, value.key_position);
    if (fresh) {
      found.push_back(child(key, value));
    } else if (first->second.file != value.key_position.file) {
      // Both places, since the other file is not in sight.
      for (const Position place : {first->second, value.key_position}) {
        issues_->push_back({child(key, value).path(),
                            "duplicate_key",
                            fmt::format("{} is also in another file. Keep one.", quote(key)),
                            {},
                            place});
      }
    } else {
      child(key, value).fail_at_key("duplicate_key", fmt::format("The key {} is repeated. Keep one.", quote(key)));
    }
  }
  return found;
}

std::vector<Setting> Setting::items() const {
  if (json_->is_scalar()) return {*this};
  if (json_->is_object()) fail("invalid_type", "Expected a list.");
  std::vector<Setting> found;
  for (const Json& item : json_->items()) found.push_back(child(std::to_string(found.size()), item));
  return found;
}

const Setting& Setting::required(std::string_view hint) const {
  if (!*this) fail("missing_key", fmt::format("{} is required.{}{}", quote(key_), hint.empty() ? "" : " ", hint));
  return *this;
}

std::string Setting::text(std::string_view fallback) const {
  if (json_->is_scalar()) return filled();
  if (*this) fail("invalid_type", "Expected text.");
  return std::string(fallback);
}

std::vector<std::string> Setting::texts() const {
  std::vector<std::string> found;
  for (const Setting& item : items()) {
    std::string whole = item.required().text();
    if (!item.reads_variable()) {
      found.push_back(std::move(whole));
      continue;
    }
    for (const std::string_view part : split(whole, ',')) {
      if (trim(part).empty()) item.fail("invalid_value", "The variable gives an empty item.");
      found.emplace_back(trim(part));
    }
  }
  return found;
}

bool Setting::flag(bool fallback) const {
  if (json_->is_bool()) return json_->is_true();
  if (reads_variable()) return choice({"false", "true"}, false).value_or(fallback ? 1 : 0) == 1;
  if (*this) fail("invalid_type", "Expected true or false, without quotes.");
  return fallback;
}

std::int64_t Setting::count(std::int64_t fallback, std::int64_t least, std::int64_t most) const {
  const auto value = parse_integer(filled());
  if (value && *value >= least && *value <= most) return *value;
  if (*this) fail("invalid_value", fmt::format("Expected a whole number from {} to {}.", least, most));
  return fallback;
}

Secret Setting::secret() const {
  const std::string written = json_->is_scalar() ? json_->text() : text();
  Secret secret;
  std::size_t copied = 0;
  for (std::size_t start = written.find("${"); start != std::string::npos; start = written.find("${", copied)) {
    const std::size_t end = written.find('}', start);
    if (end == std::string::npos) break;
    const std::string name = written.substr(start + 2, end - start - 2);
    const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): we never set a variable
    if (!value || *value == '\0') {
      return {
          .problem = Issue{
              path(), "missing_variable", fmt::format("The environment variable {} is not set.", name), {}, position_}};
    }
    secret.value.append(written, copied, start - copied).append(value);
    copied = end + 1;
  }
  secret.value.append(written, copied);
  return secret;
}

std::string Setting::expanded() const {
  Secret read = secret();
  if (read.problem) issues_->push_back(*read.problem);
  return std::move(read.value);
}

std::string Setting::file(const std::string& directory) const {
  const std::string written = expanded();
  return written.empty() ? written : (std::filesystem::path(directory) / written).string();
}

std::optional<std::size_t> Setting::choice(const std::vector<std::string_view>& words, bool suggests) const {
  const std::string given = filled();
  const auto found = std::ranges::find(words, given);
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  if (*this) {
    fail("invalid_value",
         fmt::format("{} is not one of: {}.", reads_variable() ? quote(given) : clip(json_->dump()), join(words, ", ")),
         suggests ? suggest(given, words) : "");
  }
  return std::nullopt;
}

}  // namespace querygate
