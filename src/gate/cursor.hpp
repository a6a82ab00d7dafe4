#pragma once

#include "bind/bind.hpp"

namespace querygate {

/// What a cursor is good for: one plan, whatever the order of its keys, and one caller.
struct CursorOwner {
  const Json& plan;
  const Caller& caller;
  /// The policy's `cursor_secret`. Without one, a cursor is readable, and holds no value from any row.
  const std::string& secret;
};

/// The same page always gives the same text.
std::string write_cursor(const Page& page, const CursorOwner& owner);
/// Empty if the text is no cursor of this owner.
std::optional<Page> read_cursor(std::string_view text, const CursorOwner& owner, Instant now);

}  // namespace querygate
