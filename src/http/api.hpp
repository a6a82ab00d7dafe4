#pragma once

#include "http/request_context.hpp"

// The routes under the prefix. Each needs an authenticated visit, and may block.
namespace querygate::api {

HttpResponse query(const RequestContext& context);
HttpResponse validate(const RequestContext& context);
HttpResponse contract(const RequestContext& context);
HttpResponse resources(const RequestContext& context);
HttpResponse tools(const RequestContext& context);
HttpResponse call(const RequestContext& context);

}  // namespace querygate::api
