#pragma once

#include "engine/engine.hpp"

namespace querygate {

std::span<const Engine* const> engines();
const Engine& engine_of(const Capabilities& capabilities);
/// How each engine's URLs start, as a list in words.
std::string url_starts();

/// Tells the engine from the URL's scheme. Relative paths start at `directory`.
Result<Source, std::string> source_from_url(std::string_view url, const std::string& directory);

/// Never creates a database. A failure's detail names the cause and never the password.
Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& deadline);

}  // namespace querygate
