#pragma once

#include "tree/expr.hpp"

// A database's own enum is read as text, and ordered as the database declares it. `order` lists its members.
namespace querygate {

/// The member's place, counted from 0. Null for a member that the database has gained since its catalog was read.
Expr place_in(const std::vector<std::string>& order, const Expr& member, bool bytewise = false);
/// The places of the members that a condition names. Empty if one is no member.
std::optional<std::vector<ValueRange>> places_in(const std::vector<std::string>& order,
                                                 const std::vector<ValueRange>& members);

/// A text that sorts in the declared order, with new members last, and from which the member can be had back.
Expr sortable_form(const std::vector<std::string>& order, const Expr& member);
Expr member_of(const Expr& sortable);

}  // namespace querygate
