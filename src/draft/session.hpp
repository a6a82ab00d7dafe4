#pragma once

#include "engine/connection.hpp"

namespace querygate::draft {

/// A source's `session` for an application that relies on row security, and the attributes that it reads.
struct DraftSession {
  Session session;
  Json caller = Json::object();
};

/// Guesses which attribute each setting, or each key inside one, stands for.
DraftSession draft_session(const UsualSession& usual);

}  // namespace querygate::draft
