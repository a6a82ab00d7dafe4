#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "draft/draft.hpp"
#include "draft/source.hpp"
#include "engine/connection.hpp"
#include "engine/registry.hpp"
#include "engine/sampler.hpp"

namespace querygate::cli {
namespace {

/// This many rows are sampled from each end of a table.
constexpr std::int64_t rows_to_draft_from = 500;

Error cannot_write(const std::string& file, int cause) {
  return usage_error(cause == EEXIST
                         ? fmt::format("{} exists, and init never overwrites. Name another file with -o.", file)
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

}  // namespace

int run_init(const Invocation& invocation, const InitOptions& options) {
  const std::string& file = options.output.empty() ? invocation.policy_file : options.output;
  if (std::error_code unknown; file != "-" && std::filesystem::exists(file, unknown))
    return report(cannot_write(file, EEXIST));
  auto source = draft::DraftSource::from_url(options.url, file);
  if (!source) return report(source.error());
  auto connection = connect(source->source, Deadline::in(std::chrono::seconds(10)));
  if (!connection) return report(connection.error());
  const auto catalog = (*connection)->read_catalog({});
  if (!catalog) return report(catalog.error());
  source->source.encoding = catalog->encoding;
  const auto draft = draft::draft_policy(*catalog, {options.open, options.schemas, options.tables, !options.no_sample},
                                         sampler(source->source, *connection, rows_to_draft_from));
  if (!draft) return report(draft.error());

  const std::string text = draft::write_draft(*draft, source->written);
  if (file == "-") {
    print_result(text);
  } else if (const Status written = write_new_file(file, text); !written) {
    return report(written.error());
  }
  print_note(fmt::format(
      "Drafted {} resource{}{}. {}", draft->resources.size(), draft->resources.size() == 1 ? "" : "s",
      file == "-" ? "" : " in " + file,
      options.open
          ? "Every caller can read every listed column of every row."
          : "Nothing is exposed yet: review each scope, uncomment the columns to expose, then run `querygate check`."));
  for (const std::string& note : draft->notes) print_note(note);
  if (source->withheld) {
    print_note(fmt::format("The URL holds a password, so the policy says ${{{0}}} instead. Set {0} to the whole URL.",
                           draft::url_variable));
  }
  return exit_done;
}

}  // namespace querygate::cli
