#pragma once

#include "http/request_context.hpp"

// The routes that stream a file. Each runs on a worker, sends all parts but the last itself, and gives that one.
namespace querygate::http::api {

Response export_file(const RequestContext& context);
Response download(const RequestContext& context);

}  // namespace querygate::http::api
