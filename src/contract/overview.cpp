#include "contract/overview.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "contract/column_words.hpp"
#include "contract/knowledge_words.hpp"
#include "value/text.hpp"

namespace querygate::contract {
namespace {

/// About 6,000 tokens.
constexpr std::size_t max_overview_bytes = 24'000;
constexpr std::size_t max_outline_bytes = 8000;
/// Below this, a related resource costs less than the call to ask for it.
constexpr std::size_t short_reply_bytes = 2000;

/// What most columns allow. Where no two allow the same, each says so itself.
std::string usual_grants(const std::vector<std::string>& texts) {
  std::map<std::string_view, std::size_t> counts;
  for (const std::string& text : texts) ++counts[text];
  const auto found = std::ranges::max_element(texts, {}, [&](const std::string& text) { return counts[text]; });
  if (found == texts.end()) return std::string(GrantWords::everything);
  return counts[*found] > 1 || *found == GrantWords::everything ? *found : "";
}

class Overview {
 public:
  Overview(const View& view, const Offer& offer)
      : view_(&view),
        offer_(&offer),
        words_(view),
        marks_closed_(std::ranges::any_of(offered(view, offer), &Resource::open)) {}

  [[nodiscard]] std::size_t size() const { return lines_.size(); }

  void add(const Resource& resource) {
    const auto& columns = view_->columns(resource);
    std::vector<std::string> allows(columns.size());
    std::ranges::transform(columns, allows.begin(), [&](const Column* column) { return words_.of(*column); });
    const std::string usual = usual_grants(allows);
    std::vector<std::string> parts;
    parts.reserve(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i)
      parts.push_back(column_heading(*view_, resource, *columns[i], true) + bracketed(allows[i], usual));
    for (const Relation* relation : view_->relations(resource)) parts.push_back(relation_words(*relation));
    lines_ += fmt::format("{}{}{}: {}\n", resource.name, notes_on(resource), bracketed(usual, GrantWords::everything),
                          join(parts, ", "));
    lines_ += notes_text(*view_, &resource);
  }

  [[nodiscard]] std::string text() const {
    const Limits& limits = view_->limits();
    std::string text =
        "A line for each resource: its columns (text unless a type follows), then its relations (> to one row, >> to "
        "many).\n";
    if (has_brackets_) {
      text +=
          "[Brackets] say what a column allows besides select; after a resource, what its other columns allow. "
          "Without any, it is all.\n";
    }
    return text + words_.legend(has_brackets_) + lines_ + words_.value_forms() +
           fmt::format("Rows: {} by default, {} at most. A path follows up to {} relations.\n", usual_rows().first,
                       usual_rows().second, limits.relation_depth) +
           notes_text(*view_) + terms_and_examples(*view_, *offer_);
  }

 private:
  /// The default limit and the highest.
  using RowLimits = std::pair<std::int64_t, std::int64_t>;
  [[nodiscard]] RowLimits rows_of(const Resource& resource) const {
    const std::int64_t most = std::min(resource.max_limit, view_->limits().max_rows);
    return {std::min(resource.default_limit, most), most};
  }
  [[nodiscard]] RowLimits usual_rows() const { return rows_of({.max_limit = view_->limits().max_rows}); }

  std::string bracketed(const std::string& allows, std::string_view usual) {
    if (allows == usual) return {};
    has_brackets_ = true;
    return fmt::format(" [{}]", allows.empty() ? "select only" : allows);
  }

  [[nodiscard]] std::string notes_on(const Resource& resource) const {
    std::vector<std::string> notes;
    if (!resource.description.empty()) {
      notes.push_back(one_line(resource.description));
      if (notes[0].ends_with('.')) notes[0].pop_back();
    }
    if (!find_offered(*view_, *offer_, resource.name)) {
      notes.emplace_back("only through relations");
    } else {
      if (marks_closed_ && !resource.open) notes.emplace_back("no with, join, combine or subplans");
      if (const RowLimits own = rows_of(resource); own != usual_rows())
        notes.push_back(fmt::format("{} rows by default, {} at most", own.first, own.second));
    }
    return notes.empty() ? "" : " (" + join(notes, "; ") + ')';
  }

  [[nodiscard]] std::string relation_words(const Relation& relation) const {
    std::string text =
        fmt::format("{} {} {}", spelled_name(relation.name), relation.many ? ">>" : ">", relation.target().name);
    if (relation.link && !view_->columns(*relation.link->target).empty())
      text += fmt::format(" with {}.pivot > {}", relation.name, relation.link->target->name);
    return relation.description.empty() ? text : text + " (" + one_line(relation.description) + ')';
  }

  const View* view_;
  const Offer* offer_;
  GrantWords words_;
  /// Where nothing is open, the agent is not told of what needs it.
  bool marks_closed_;
  bool has_brackets_ = false;
  std::string lines_;
};

}  // namespace

std::optional<std::string> whole_overview(const View& view, const Offer& offer) {
  Overview overview(view, offer);
  const std::vector<const Resource*> roots = offered(view, offer);
  const auto fits = [&](const Resource* resource) {
    overview.add(*resource);
    return overview.size() <= max_overview_bytes;
  };
  if (!std::ranges::all_of(roots, fits)) return std::nullopt;
  const std::vector<Reached> reached = reach(view, roots);
  if (!std::ranges::all_of(std::span(reached).subspan(roots.size()), fits, &Reached::resource)) return std::nullopt;
  return overview.text();
}

std::string overview_of(const View& view, Roots resources, const Offer& offer) {
  Overview overview(view, offer);
  for (const auto& [resource, paths] : reach(view, resources)) {
    if (std::ranges::count(resources, resource) > 0 || overview.size() < short_reply_bytes ||
        !find_offered(view, offer, resource->name))
      overview.add(*resource);
  }
  return overview.text();
}

std::string outline(const View& view, const Offer& offer) {
  const std::vector<const Resource*> roots = offered(view, offer);
  std::string names;
  std::size_t named = 0;
  for (; named < roots.size() && names.size() < max_outline_bytes; ++named)
    names += (named == 0 ? "" : ", ") + roots[named]->name;
  return fmt::format("The {} resources are too many to describe at once. Name those that you need, or search.\n{}{}\n",
                     roots.size(), names,
                     named == roots.size() ? "" : fmt::format(", and {} more", roots.size() - named)) +
         notes_text(view) + terms_and_examples(view, offer);
}

}  // namespace querygate::contract
