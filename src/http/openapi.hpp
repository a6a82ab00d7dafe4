#pragma once

#include "policy/settings.hpp"

namespace querygate::http {

/// The OpenAPI 3.1 document. Anyone may read it, so it names nothing from the policy but the prefix.
Json openapi_document(const ServerSettings& server, bool authenticates);

}  // namespace querygate::http
