#include <algorithm>
#include <unordered_map>

#include "policy/loader.hpp"
#include "value/letters.hpp"

// Prose refers to a thing by naming it. A note that names a hidden column would give that column away.
namespace querygate {
namespace {

using NameIndex = std::unordered_map<std::string, std::vector<Named>>;

/// The runs of letters, digits and `_` in a text, in lower case.
std::vector<std::string> names_in(std::string_view text) {
  std::string spaced;
  for (const std::string_view character : characters_of(text))
    spaced += is_alphanumeric(character) || character == "_" ? character : " ";
  std::vector<std::string> names;
  const std::string lowered = to_lower_case(spaced);
  for (const std::string_view name : split(lowered, ' ')) {
    if (!name.empty()) names.emplace_back(name);
  }
  return names;
}

/// Longer names are found by their first words.
constexpr std::size_t most_words = 6;

std::string key_of(std::string_view name) {
  std::vector<std::string> words = names_in(name);
  words.resize(std::min(words.size(), most_words));
  return join(words, " ");
}

NameIndex index_names(const Policy& policy) {
  NameIndex index;
  for (const Resource& resource : policy.resources) {
    const auto add = [&](const std::string& name, Named named) {
      index[key_of(name)].push_back(named);
      index[key_of(resource.name + '.' + name)].push_back(named);
    };
    index[key_of(resource.name)].push_back({&resource});
    for (const Column& column : resource.columns) add(column.name, {&resource, &column});
    for (const Relation& relation : resource.relations) add(relation.name, {&resource, nullptr, &relation});
    for (const std::string& name : resource.withheld) add(name, {});
  }
  for (const auto& [path, cause] : policy.closed) {
    if (path.starts_with("resources.")) index[key_of(split(path, '.').back())].emplace_back();
  }
  return index;
}

bool is_never_hidden(const Named& named) {
  return named.resource && named.resource->visibility.empty() && !named.relation &&
         (!named.column || (named.column->visibility.empty() && named.column->variants.empty()));
}

}  // namespace

void find_mentions(Policy& policy) {
  NameIndex index = index_names(policy);
  std::erase_if(index, [](const auto& entry) { return std::ranges::any_of(entry.second, is_never_hidden); });
  for (Knowledge& item : policy.knowledge) {
    const std::vector<std::string> words = names_in(item.title + ' ' + item.text);
    const auto look_up = [&](const std::string& name) {
      if (const auto found = index.find(name); found != index.end()) item.mentions.push_back(found->second);
    };
    for (std::size_t first = 0; first < words.size(); ++first) {
      std::string name;
      for (std::size_t last = first; last < std::min(words.size(), first + most_words); ++last) {
        look_up(name += (last == first ? "" : " ") + words[last]);
        // Where it speaks of one resource, a column's name means that resource's column.
        if (item.subject.resource) look_up(key_of(item.subject.resource->name + ' ' + name));
      }
    }
  }
}

}  // namespace querygate
