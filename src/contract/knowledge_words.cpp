#include "contract/knowledge_words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bind/knowledge.hpp"
#include "contract/column_words.hpp"

namespace querygate::contract {
namespace {

constexpr std::size_t max_notes_bytes = 6000;
/// Below this, all of a kind cost little more than a search for the few that fit.
constexpr std::size_t max_kind_bytes = 2500;

std::string stands_for(const Knowledge& term) {
  const auto [resource, column, relation] = term.subject;
  if (!resource) return {};
  if (column) return fmt::format(" Use {}.{}.", resource->name, column->name);
  return term.written.is_null() ? fmt::format(" Use {}.", resource->name)
                                : fmt::format(" Filter {} by {}.", resource->name, term.written.dump());
}

}  // namespace

std::string knowledge_line(const Knowledge& item) {
  switch (item.kind) {
    case Knowledge::Kind::note:
      return fmt::format("Note{}: {}\n", item.subject.resource ? " on " + item.subject.resource->name : "",
                         one_line(item.text));
    case Knowledge::Kind::term:
      return fmt::format("Term {}: {}{}\n", Json(item.title).dump(), one_line(item.text), stands_for(item));
    case Knowledge::Kind::example:
      break;
  }
  return fmt::format("Example: {} {}\n", one_line(item.title), item.written.dump());
}

std::string notes_text(const View& view, const Resource* resource) {
  std::string text;
  std::size_t left_out = 0;
  const auto add = [&](const Knowledge& note) {
    if (!is_known(view, {}, note)) return;
    const std::string line = knowledge_line(note);
    if (left_out == 0 && text.size() + line.size() <= max_notes_bytes) {
      text += line;
    } else {
      ++left_out;
    }
  };
  if (resource) {
    for (const Knowledge* note : resource->notes) add(*note);
  } else {
    // The policy's own notes come first in its list.
    for (const Knowledge& item : view.policy().knowledge) {
      if (item.kind != Knowledge::Kind::note || item.subject.resource) break;
      add(item);
    }
  }
  return left_out == 0 ? text : text + fmt::format("The describe tool's search finds {} more notes.\n", left_out);
}

bool is_on_offer(const View& view, const Offer& offer, const Knowledge& item) {
  const Resource* subject = item.subject.resource;
  return (!subject || !offer || !subject->root || find_offered(view, offer, subject->name)) &&
         is_known(view, offer, item);
}

std::string terms_and_examples(const View& view, const Offer& offer) {
  std::string text;
  for (const auto& [kind, plural] :
       {std::pair(Knowledge::Kind::term, "terms"), std::pair(Knowledge::Kind::example, "examples")}) {
    std::string lines;
    for (const Knowledge& item : view.policy().knowledge) {
      if (lines.size() > max_kind_bytes) break;
      if (item.kind == kind && is_on_offer(view, offer, item)) lines += knowledge_line(item);
    }
    text += lines.size() <= max_kind_bytes
                ? lines
                : fmt::format("Send a question as search to get the {} that fit it.\n", plural);
  }
  return text;
}

}  // namespace querygate::contract
