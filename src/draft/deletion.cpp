#include <fmt/core.h>

#include "draft/deletion_marks.hpp"
#include "draft/draft.hpp"

namespace querygate::draft {

void draft_soft_deletes(Draft& draft) {
  std::vector<std::string> marks;
  std::vector<std::string> unreadable;
  for (DraftResource& resource : draft.resources) {
    std::vector<const Field*> fields;
    fields.reserve(resource.table->fields.size());
    for (const Field& field : resource.table->fields) fields.push_back(&field);
    const Field* mark = find_deletion_mark(fields);
    if (!mark) continue;
    if (can_mark_deletion(*mark)) resource.soft_delete = mark;
    (resource.soft_delete ? marks : unreadable).push_back(resource.name + '.' + clip(mark->name.text()));
  }
  if (!marks.empty()) draft.notes.push_back(fmt::format("Rows count as deleted by: {}.", first_few(marks)));
  if (!unreadable.empty()) {
    draft.notes.push_back(fmt::format(
        "These seem to mark deleted rows, but soft_delete cannot read their type: {}. Test them in the scope.",
        first_few(unreadable)));
  }
}

}  // namespace querygate::draft
