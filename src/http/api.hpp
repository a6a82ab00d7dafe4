#pragma once

#include "http/request_context.hpp"

// The routes under the prefix. Each needs an authenticated request, and may block.
namespace querygate::http::api {

querygate::Request request_of(const RequestContext& context);
/// Reads the body as a plan for the resource that the path names.
PlanReader reader_of(const RequestContext& context);

Response query(const RequestContext& context);
Response validate(const RequestContext& context);
Response contract(const RequestContext& context);
Response resources(const RequestContext& context);
Response tools(const RequestContext& context);
Response call(const RequestContext& context);

}  // namespace querygate::http::api
