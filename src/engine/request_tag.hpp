#pragma once

#include "sql/statement.hpp"

// How a database's own log learns which request a statement belongs to.
namespace querygate {

/// The start of the text, with all that could end a comment or a header written as in a URL.
std::string tag_text(std::string_view text);

/// The statement's SQL, followed by its request's id as a comment in sqlcommenter's form.
std::string with_request_comment(const Statement& statement);

}  // namespace querygate
