#pragma once

#include "http/visit.hpp"

// The routes under the prefix. Each needs an authenticated visit, and may block.
namespace querygate::api {

HttpResponse query(const Visit& visit);
HttpResponse validate(const Visit& visit);
HttpResponse contract(const Visit& visit);
HttpResponse resources(const Visit& visit);
HttpResponse tools(const Visit& visit);
HttpResponse call(const Visit& visit);

}  // namespace querygate::api
