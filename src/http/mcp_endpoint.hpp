#pragma once

#include "http/admission.hpp"
#include "mcp/cancellations.hpp"

namespace querygate::http {

/// Streamable HTTP without stored sessions, for an authenticated caller. It never blocks. Each request of a batch is
/// admitted separately, so a batch cannot be used to avoid a limit.
void serve_mcp(const std::shared_ptr<RequestContext>& context, Admission& admission, mcp::Cancellations& cancellations,
               std::string_view view_page, Respond done);

}  // namespace querygate::http
