#include <fmt/core.h>

#include <algorithm>

#include "draft/draft.hpp"
#include "querygate/policy_builder.hpp"
#include "value/suggest.hpp"

// Where a user may belong to several teams, a table of (user, team, role) says who sees what.
namespace querygate::draft {
namespace {

struct Membership {
  DraftResource* table = nullptr;
  const DraftRelation* user = nullptr;
  const DraftRelation* team = nullptr;
  /// Its name says what it is.
  bool is_named = false;
};

const Field& own_field(const DraftRelation& link) { return *link.match[0].first; }

bool is_simple_link(const DraftRelation& link) { return link.to_parent && !link.many && link.match.size() == 1; }

bool has_any_word(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return word.starts_with(start); });
  });
}

bool has_column(const DraftResource& resource, const std::string& snake_name) {
  return std::ranges::any_of(resource.table->fields,
                             [&](const Field& field) { return snake_case(field.name.text()) == snake_name; });
}

/// A table of chat messages has a user, a team and a role too, but it has more.
bool holds_nothing_else(const DraftResource& resource, const DraftRelation& user, const DraftRelation& team) {
  return std::ranges::all_of(resource.table->fields, [&](const Field& field) {
    return field.implicit || &field == &own_field(user) || &field == &own_field(team) || is_calendar(field.type) ||
           snake_case(field.name.text()) == "id" ||
           has_any_word(field.name.text(), {"role", "created", "updated", "deleted"});
  });
}

std::optional<Membership> membership_in(DraftResource& resource, const std::string& tenant) {
  const std::string& name = resource.table->name.text();
  if (resource.table->is_view ||
      has_any_word(name, {"invit", "request", "pending", "log", "event", "histor", "audit", "ban", "former"}))
    return std::nullopt;
  const auto user = std::ranges::find_if(resource.relations, [](const DraftRelation& link) {
    constexpr std::array<std::string_view, 4> columns{"user_id", "userid", "member_id", "profile_id"};
    return is_simple_link(link) && std::ranges::count(columns, snake_case(own_field(link).name.text())) > 0;
  });
  // Where each user has one tenant, that column is the rule.
  if (user == resource.relations.end() || has_column(*user->target, tenant)) return std::nullopt;
  for (const DraftRelation& team : resource.relations) {
    if (!is_simple_link(team) || team.target == user->target || team.target == &resource) continue;
    const std::string column = snake_case(own_field(team).name.text());
    const bool says_member = has_any_word(name, {"member"});
    if (tenant.empty() ? !says_member || has_any_word(column, {"role"}) : column != tenant) continue;
    const bool joins_both = has_any_word(name, {"user"}) && has_any_word(name, {split(column, '_')[0].substr(0, 3)});
    const bool has_role = has_column(resource, "role") || has_column(resource, "role_id");
    const std::string last_word = words_of(name).back();
    const bool is_named = last_word.starts_with("member") || (joins_both && words_of(name).size() == 2);
    if (is_named || ((has_role || joins_both) && holds_nothing_else(resource, *user, team)))
      return Membership{&resource, &*user, &team, is_named};
  }
  return std::nullopt;
}

/// What a column of the membership table must hold for the row to count. Null if its name says nothing of that.
Json test_of_standing(const DraftResource& table, const Field& field) {
  const std::string& name = field.name.text();
  const Type type = table.reading_of(field).type;
  if (&field == table.soft_delete) return {};
  const bool ends = has_any_word(name, {"revoked", "left", "removed", "suspended", "disabled", "deactivated",
                                        "inactive", "banned", "blocked", "pending"});
  const bool starts = !ends &&
                      has_any_word(name, {"accepted", "confirmed", "approved", "activated", "active", "enabled"}) &&
                      !has_any_word(name, {"last"});
  if (is_calendar(type) && (starts || ends))
    return Json::object({{"column", name}, {"operator", starts ? "is_not_null" : "is_null"}});
  if ((type == Type::boolean || type == Type::integer) && (starts || ends) && !looks_like_id(name) &&
      !has_any_word(name, {"by"}))
    return rule::where(name, "=", type == Type::boolean ? Json(starts) : Json(starts ? 1 : 0));
  if (type != Type::string || !has_any_word(name, {"status", "state"})) return {};
  Json::Array words;
  for (const char* word : {"active", "ACTIVE", "Active", "accepted", "ACCEPTED", "Accepted"}) {
    if (field.members.empty() || std::ranges::count(field.members, word) > 0) words.emplace_back(word);
  }
  return words.empty() ? rule::nobody() : rule::where(name, "in", words);
}

Json is_caller(const Field& field) { return rule::where(field.name.text(), "=", rule::caller("user_id")); }

/// A team is visible to its members in good standing, and to the user whom its own row names as the owner.
Json scope_of_teams(const Membership& membership, std::vector<std::string>& notes) {
  const DraftResource& table = *membership.table;
  const DraftResource& teams = *membership.team->target;
  Json::Array tests{is_caller(own_field(*membership.user))};
  for (const Field& field : table.table->fields) {
    const Json test = test_of_standing(table, field);
    if (!test.is_null()) tests.push_back(test);
    if (!test.is_null() || has_any_word(field.name.text(), {"status", "state", "expire"})) {
      notes.push_back(fmt::format("{}.{} may say whether a membership counts. {} in the scope of {}.", table.name,
                                  printable(field.name.text()), test.is_null() ? "Test it" : "Review its test",
                                  teams.name));
    }
  }
  const auto back = std::ranges::find_if(teams.relations, [&](const DraftRelation& relation) {
    return relation.target == &table && !relation.to_parent && relation.match[0].second == &own_field(*membership.team);
  });
  const Json as_member = rule::related(back->name, "any", tests.size() == 1 ? tests[0] : rule::all_of(tests));
  const auto owner = std::ranges::find_if(teams.relations, [&](const DraftRelation& link) {
    const std::string column = snake_case(own_field(link).name.text());
    return is_simple_link(link) && link.target == membership.user->target &&
           (column == "user_id" || column == "owner_id");
  });
  return owner == teams.relations.end() ? as_member : rule::any_of({as_member, is_caller(own_field(*owner))});
}

/// Its rows belong to rows of several tables, which no foreign key can say.
bool is_polymorphic(const DraftResource& resource) {
  return std::ranges::any_of(resource.table->fields, [&](const Field& field) {
    const std::string column = snake_case(field.name.text());
    return column.ends_with("_id") && !is_matched(resource, field) &&
           has_column(resource, column.substr(0, column.size() - 2) + "type");
  });
}

}  // namespace

bool scope_by_membership(Draft& draft, const std::string& tenant) {
  std::optional<Membership> found;
  for (DraftResource& resource : draft.resources) {
    const auto candidate = membership_in(resource, tenant);
    if (candidate && (!found || (candidate->is_named && !found->is_named))) found = candidate;
  }
  if (!found) return false;
  const auto [table, user, team, is_named] = *found;
  const Type type = table->reading_of(own_field(*user)).type;
  draft.caller.set("user_id", spell(type == Type::integer || type == Type::uuid ? type : Type::string));

  const std::string team_column = snake_case(own_field(*team).name.text());
  for (DraftResource& resource : draft.resources) {
    const auto link = std::ranges::find_if(resource.relations, [&](const DraftRelation& relation) {
      return is_simple_link(relation) && relation.target == found->team->target &&
             snake_case(own_field(relation).name.text()) == team_column;
    });
    if (&resource == team->target) {
      resource.scope = scope_of_teams(*found, draft.notes);
    } else if (link != resource.relations.end() && &resource != user->target) {
      resource.scope = rule::through(link->name);
    }
  }
  // What belongs to a team goes first. What is left, and belongs to a user, is then that user's alone.
  const auto users = std::ranges::find(draft.resources, user->target->table, &DraftResource::table);
  inherit_scopes(draft, [&](const DraftResource& resource) { return &resource == &*users; });
  users->scope = is_caller(*found->user->match[0].second);
  inherit_scopes(draft, is_polymorphic);
  draft.notes.push_back(fmt::format("A caller sees the {} that have a row for it in {}, and only its own row of {}.",
                                    team->target->name, table->name, users->name));
  return true;
}

}  // namespace querygate::draft
