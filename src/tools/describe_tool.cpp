#include <fmt/core.h>

#include <algorithm>

#include "contract/dictionary.hpp"
#include "contract/language_page.hpp"
#include "tools/reply.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::tools {
namespace {

/// These bound the tool list, however many resources there are.
constexpr std::size_t max_listing_bytes = 1000;
constexpr std::size_t listed_summary_bytes = 100;
constexpr std::size_t found_summary_bytes = 200;
constexpr std::size_t resources_per_page = 25;
constexpr std::size_t max_search_words = 16;

std::string summary_line(const Resource& resource, std::size_t bytes) {
  const std::string summary = clip(contract::one_line(resource.description), bytes);
  return fmt::format("- {}{}{}\n", resource.name, summary.empty() ? "" : ": ", summary);
}

/// Empty when it would be too long.
std::string full_listing(const ToolContext& context) {
  std::string text;
  for (const Resource* resource : context.resources()) {
    text += summary_line(*resource, listed_summary_bytes);
    if (text.size() > max_listing_bytes) return {};
  }
  return text;
}

std::vector<std::string> search_words(std::string_view phrase) {
  std::string spaced = lower(utf8_prefix(phrase, 1000));
  std::ranges::replace_if(
      spaced, [](char c) { return !is_letter(c) && !is_digit(c) && static_cast<unsigned char>(c) < 0x80; }, ' ');
  std::vector<std::string> words;
  for (std::string_view word : split(spaced, ' ')) {
    // So that a plural finds the singular.
    if (word.size() > 3 && word.ends_with('s')) word.remove_suffix(word.ends_with("ies") && word.size() > 5 ? 3 : 1);
    if (!word.empty() && words.size() < max_search_words) words.emplace_back(word);
  }
  return words;
}

/// Best first. A match in a name beats one in a description or a column, and a rare word beats a common one.
std::vector<const Resource*> search_resources(const ToolContext& context, std::string_view phrase) {
  struct Candidate {
    const Resource* resource;
    std::array<std::string, 3> texts;
    double score = 0;
  };
  std::vector<Candidate> candidates;
  for (const Resource* resource : context.resources()) {
    std::string columns;
    for (const Column* column : context.view.columns(*resource))
      columns += column->name + ' ' + column->description + ' ';
    candidates.push_back({resource, {lower(resource->name), lower(resource->description), lower(columns)}});
    if (same_ignoring_case(resource->name, trim(phrase))) candidates.back().score = 1000;
  }
  for (const std::string& word : search_words(phrase)) {
    const auto weight = [&](const Candidate& candidate) {
      const auto* found =
          std::ranges::find_if(candidate.texts, [&](const std::string& text) { return contains(text, word); });
      return static_cast<double>(candidate.texts.end() - found);
    };
    const auto holders =
        std::ranges::count_if(candidates, [&](const Candidate& candidate) { return weight(candidate) > 0; });
    for (Candidate& candidate : candidates) candidate.score += weight(candidate) / static_cast<double>(holders + 1);
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  std::vector<const Resource*> found;
  for (const Candidate& candidate : candidates) {
    if (candidate.score > 0) found.push_back(candidate.resource);
  }
  return found;
}

Result<std::string> resource_page(const ToolContext& context, const std::string& phrase, const Json& page_argument) {
  const auto found = trim(phrase).empty() ? context.resources() : search_resources(context, phrase);
  if (found.empty())
    return std::string("No resource matches. Try other words, or leave search out to page through all of them.\n");
  const std::size_t pages = (found.size() + resources_per_page - 1) / resources_per_page;
  const std::int64_t written =
      page_argument.is_null() || page_argument == Json("") ? 1 : parse_integer(page_argument.text()).value_or(0);
  const auto page = static_cast<std::size_t>(written);
  if (written < 1 || page > pages) {
    return refused_arguments(
        {{"page", "invalid_parameter", fmt::format("page is a whole number from 1 to {}.", pages)}});
  }
  std::string text = fmt::format("Resources: {}. Page {} of {}.\n", found.size(), page, pages);
  for (std::size_t i = (page - 1) * resources_per_page; i < std::min(found.size(), page * resources_per_page); ++i) {
    text += summary_line(*found[i], found_summary_bytes);
  }
  return text;
}

Result<std::string> description_for(const ToolContext& context, const ToolCall& call) {
  const auto arguments = arguments_of(call);
  if (!arguments) return arguments.error();
  std::vector<Issue> issues;
  check_keys(*arguments, {"resource", "search", "page", "language"}, "", issues);
  for (const char* key : {"resource", "search"}) {
    const Json& value = (*arguments)[key];
    if (!value.is_null() && !value.is_string())
      issues.push_back({key, "invalid_type", fmt::format("{} is one string.", key)});
  }
  const Json& language = (*arguments)["language"];
  const auto wants_language =
      language.is_null() || language == Json("") ? Value(false) : convert(language, Type::boolean);
  if (!wants_language) issues.push_back({"language", "invalid_type", "language is true or false."});
  if (!issues.empty()) return refused_arguments(std::move(issues));

  std::vector<std::string> parts;
  if (const Json& name = (*arguments)["resource"]; !name.text().empty()) {
    const Resource* resource = find_offered(context.view, context.options.resources, name.text());
    if (!resource) return unoffered_resource(context, "resource", name);
    parts.push_back(contract::dictionary(context.view, *resource, context.options.resources));
  }
  if (wants_language == Value(true)) parts.push_back(contract::language_page(context.view, context.options.resources));
  if (const std::string& phrase = (*arguments)["search"].text(); parts.empty() || !phrase.empty()) {
    auto page = resource_page(context, phrase, (*arguments)["page"]);
    if (!page) return page;
    parts.push_back(*std::move(page));
  }
  return join(parts, "\n");
}

}  // namespace

Tool describe_tool(const ToolContext& context) {
  const std::string listing = full_listing(context);
  const bool has_page = contract::Abilities::of(context.view, context.resources()).full_language();
  std::string description = "Returns a resource's columns and relations, and what each allows.";
  Json::Object keys{{"resource", schema::of_type("string")}};
  if (listing.empty()) {
    description += fmt::format(" There are {} resources: leave resource out to search or page through them.",
                               context.resources().size());
    if (const std::string names = join(names_of(context.resources()), ", "); names.size() <= max_listing_bytes)
      description += " They are: " + names;
    keys.push_back({"search", schema::of_type("string", "Words to find in names, descriptions and columns")});
    keys.push_back({"page", schema::of_type("integer")});
  } else {
    description += " Resources:\n" + std::string(trim(listing));
  }
  if (has_page)
    keys.push_back({"language", schema::of_type("boolean", "true returns the full plan language, with examples")});
  const auto required = keys.size() == 1 ? std::vector<std::string_view>{"resource"} : std::vector<std::string_view>();
  return {std::string(describe_tool_name), description, schema::object_of(std::move(keys), required)};
}

ToolReply call_describe_tool(const ToolContext& context, const ToolCall& call) {
  auto text = description_for(context, call);
  if (!text)
    return failed_reply(context,
                        context.pipeline.refuse(std::move(text.error()), call.request(context.options.resources)));
  return {.text = *std::move(text), .is_json = false};
}

}  // namespace querygate::tools
