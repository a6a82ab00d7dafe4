#pragma once

#include "http/admission.hpp"
#include "mcp/cancellations.hpp"

namespace querygate::http {

/// Streamable HTTP without stored sessions, for an authenticated visit. It never blocks. Each request of a batch is
/// admitted by itself, so a batch is no way round a limit.
void serve_mcp(const std::shared_ptr<RequestContext>& context, Admission& admission, mcp::Cancellations& cancellations,
               Respond done);

}  // namespace querygate::http
