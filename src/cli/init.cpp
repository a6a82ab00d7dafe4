#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "draft/draft.hpp"
#include "draft/source.hpp"
#include "draft/update.hpp"
#include "engine/connection.hpp"
#include "engine/registry.hpp"
#include "engine/sampler.hpp"
#include "engine/source_catalog.hpp"
#include "policy/yaml.hpp"

namespace querygate::cli {
namespace {

/// This many rows are sampled from each end of a table.
constexpr std::int64_t rows_to_draft_from = 500;

Error cannot_write(const std::string& file, int cause) {
  return usage_error(
      cause == EEXIST
          ? fmt::format("{} exists, and init never overwrites. Name another file with -o, or use --update.", file)
          : fmt::format("Cannot write {}: {}.", file, std::generic_category().message(cause)));
}

Status write_new_file(const std::string& file, const std::string& text) {
  std::FILE* stream = std::fopen(file.c_str(), "wx");
  if (!stream) return cannot_write(file, errno);
  const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  if (std::fclose(stream) == 0 && written) return Done{};
  const int cause = errno;
  static_cast<void>(std::remove(file.c_str()));
  return cannot_write(file, cause);
}

draft::Exposure exposure_of(const InitOptions& options) {
  if (options.open) return draft::Exposure::everything;
  return options.scoped ? draft::Exposure::scoped : draft::Exposure::nothing;
}

/// Drafts from the database, and hands the draft to `use` while its catalog lives.
Status with_draft(Source source, const draft::Options& options, const std::function<Status(draft::Draft&)>& use) {
  auto connection = connect(source, Deadline::in(std::chrono::seconds(10)));
  if (!connection) return connection.error();
  const auto catalog = read_policy_catalog(**connection, source, {});
  if (!catalog) return catalog.error();
  source.encoding = catalog->encoding;
  auto draft = draft::draft_policy(*catalog, options, sampler(source, *connection, rows_to_draft_from),
                                   match_sampler(source, *connection, rows_to_draft_from));
  return draft ? use(*draft) : draft.error();
}

/// Gives the source the session that its row security seems to expect, if it has any.
Status adopt_row_security(Source& source, draft::Options& options) {
  if (!source.engine->has_row_security || options.exposure == draft::Exposure::everything) return Done{};
  const auto connection = connect(source, Deadline::in(std::chrono::seconds(10)));
  if (!connection) return connection.error();
  const auto asked = (*connection)->usual_session();
  if (!asked) return asked.error();
  if (const std::optional<UsualSession>& usual = *asked)
    source.session = options.session.emplace(draft::draft_session(*usual)).session;
  return Done{};
}

void print_summary(const draft::Draft& draft, const std::string& file) {
  constexpr std::array advice{
      "Nothing is exposed yet: review each scope, uncomment the columns to expose, then run `querygate check`.",
      "A caller can read every listed column within the guessed scopes: review each scope, then run `querygate check`.",
      "Every caller can read every listed column of every row."};
  print_note(fmt::format("Drafted {} resource{}{}. {}", draft.resources.size(), draft.resources.size() == 1 ? "" : "s",
                         file == "-" ? "" : " in " + file, advice.at(static_cast<std::size_t>(draft.exposure))));
  for (const std::string& note : draft.notes) print_note(note);
  std::vector<std::string> unscoped;
  for (const draft::DraftResource& resource : draft.resources) {
    if (draft.exposure == draft::Exposure::scoped && resource.scope.is_null()) unscoped.push_back(resource.name);
  }
  if (!unscoped.empty())
    print_note(fmt::format("No scope could be guessed, so these show no rows until you give them one: {}.",
                           draft::first_few(unscoped)));
}

int print_update(const std::string& file, const std::string& url, draft::Options options) {
  const auto policy = Document::read(file);
  if (!policy) return report(policy.error());
  auto source = url.empty() ? draft::DraftSource::of_policy(draft::default_url(*policy), policy->directory)
                            : draft::DraftSource::from_url(url, file);
  if (!source) return report(source.error());
  draft::follow_policy(options, *policy);
  if (const Status followed = draft::follow_tenancy(source->source, options, *policy); !followed)
    return report(followed.error());
  const Status printed = with_draft(source->source, options, [&](draft::Draft& draft) {
    const std::string lines = draft::write_update(draft, *policy, file);
    if (!lines.empty()) print_result(lines);
    print_note(lines.empty() ? file + " has every table and column."
                             : "Review these lines, and add those that you want to " + file + '.');
    return Done{};
  });
  return printed ? exit_done : report(printed.error());
}

}  // namespace

Result<PolicyBuilder> open_draft(const std::string& url) {
  const auto source = draft::DraftSource::from_url(url, "querygate.yaml");
  if (!source) return source.error();
  PolicyBuilder policy;
  const Status drafted = with_draft(source->source, {draft::Exposure::everything}, [&](draft::Draft& draft) -> Status {
    const auto written = parse_yaml(draft::write_draft(draft, source->written));
    if (!written) return usage_error(written.error().message);
    for (const auto& [key, value] : written->members()) policy.set(key, value);
    return Done{};
  });
  if (!drafted) return drafted.error();
  return policy.source(url);
}

int run_init(const Invocation& invocation, const InitOptions& options) {
  draft::Options wanted{exposure_of(options), options.schemas, options.tables, !options.no_sample};
  if (options.update) return print_update(invocation.policy_file, options.url, wanted);
  if (options.url.empty()) return report(usage_error("url is required. See `querygate init --help`."));
  const std::string& file = options.output.empty() ? invocation.policy_file : options.output;
  if (std::error_code unknown; file != "-" && std::filesystem::exists(file, unknown))
    return report(cannot_write(file, EEXIST));
  auto source = draft::DraftSource::from_url(options.url, file);
  if (!source) return report(source.error());
  if (const Status adopted = adopt_row_security(source->source, wanted); !adopted) return report(adopted.error());
  const Status drafted = with_draft(source->source, wanted, [&](draft::Draft& draft) -> Status {
    draft::name_recurring_scopes(draft);
    const std::string text = draft::write_draft(draft, source->written);
    if (file == "-") {
      print_result(text);
    } else if (const Status written = write_new_file(file, text); !written) {
      return written.error();
    }
    print_summary(draft, file);
    if (source->withheld) {
      print_note(fmt::format("The URL holds a password, so the policy says ${{{0}}} instead. Set {0} to the whole URL.",
                             draft::url_variable));
    }
    return Done{};
  });
  return drafted ? exit_done : report(drafted.error());
}

}  // namespace querygate::cli
