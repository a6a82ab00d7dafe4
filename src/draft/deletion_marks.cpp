#include "draft/deletion_marks.hpp"

#include <algorithm>
#include <array>

#include "value/text.hpp"

namespace querygate::draft {
namespace {

// In the order in which they are preferred.
constexpr auto deletion_flags = std::to_array<std::string_view>(
    {"isdeleted", "issoftdeleted", "softdeleted", "softdelete", "deleted", "isdelete", "isdel", "deletedflag",
     "deleteflag", "delflag", "deleteflg", "delflg", "flagdeleted", "markeddeleted", "hasbeendeleted", "isremoved",
     "isdiscarded", "istrashed", "trashed"});
constexpr auto deletion_times = std::to_array<std::string_view>(
    {"deletedat", "softdeletedat", "discardedat", "deletedon", "deleteddate", "datedeleted", "deletedtime",
     "deletetime", "timedeleted", "deletiontime", "deletedutc", "deletedatutc", "deletedonutc", "deletedts",
     "deletedtimestamp", "trashedat"});

/// `is_deleted`, `IsDeleted` and `_isdeleted` are alike.
std::string letters_of(const Field& field) {
  std::string name = lower(field.name.text());
  std::erase_if(name, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return name;
}

}  // namespace

bool is_flag_type(Type type) { return type == Type::boolean || is_numeric(type); }

bool can_mark_deletion(const Field& mark) {
  return is_flag_type(mark.type) ||
         (mark.nullable && (is_calendar(mark.type) || std::ranges::count(deletion_times, letters_of(mark)) > 0));
}

const Field* find_deletion_mark(std::span<const Field* const> fields) {
  std::vector<std::string> names(fields.size());
  std::ranges::transform(fields, names.begin(), [](const Field* field) { return letters_of(*field); });
  // If the table also has `added` or `inserted`, a numeric `deleted` is a count and not a flag.
  const bool counts_changes =
      std::ranges::any_of(names, [](const std::string& name) { return name == "added" || name == "inserted"; });
  const Field* unreadable = nullptr;
  for (const auto known : {std::span<const std::string_view>(deletion_flags), {deletion_times}}) {
    for (const std::string_view name : known) {
      const auto found = std::ranges::find(names, name);
      if (found == names.end()) continue;
      const Field* field = fields[static_cast<std::size_t>(found - names.begin())];
      if (name == "deleted" && counts_changes && is_numeric(field->type)) continue;
      if (can_mark_deletion(*field)) return field;
      // A time that is never null, as in a log of deletions, cannot tell deleted rows from live ones.
      if (!unreadable && known.data() == deletion_flags.data() && !is_calendar(field->type)) unreadable = field;
    }
  }
  return unreadable;
}

}  // namespace querygate::draft
