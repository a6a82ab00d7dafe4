#include "syntax/path_map.hpp"

namespace querygate::syntax {

void PathMap::add(std::string in_long_form, std::string as_sent, bool keeps_keys) {
  entries_.push_back({std::move(in_long_form), std::move(as_sent), keeps_keys});
}

std::string PathMap::as_sent(std::string_view path) const {
  const Entry* nearest = nullptr;
  for (const Entry& entry : entries_) {
    const std::size_t size = entry.in_long_form.size();
    const bool holds_it =
        path.starts_with(entry.in_long_form) && (size == 0 || size == path.size() || path[size] == '.');
    if (holds_it && (!nearest || size >= nearest->in_long_form.size())) nearest = &entry;
  }
  if (!nearest) return std::string(path);
  std::string_view rest = nearest->keeps_keys ? path.substr(nearest->in_long_form.size()) : "";
  if (rest.starts_with('.')) rest.remove_prefix(1);
  return (nearest->as_sent + (nearest->as_sent.empty() || rest.empty() ? "" : ".")).append(rest);
}

void PathMap::point_at_sent(std::vector<Issue>& issues) const {
  for (Issue& issue : issues) issue.path = as_sent(issue.path);
}

}  // namespace querygate::syntax
