#include "console/server.hpp"

#include "console/page.hpp"
#include "http/origin.hpp"
#include "syntax/tidy.hpp"

namespace querygate::console {
namespace {

constexpr std::string_view api_prefix = "/api/";

/// Forbids caching a response, using it from another site, and sending its URL to one as a referrer.
http::Response with_security_headers(http::Response response) {
  return std::move(response)
      .with("Cache-Control", "no-store")
      .with("X-Content-Type-Options", "nosniff")
      .with("Referrer-Policy", "same-origin")
      .with("Cross-Origin-Resource-Policy", "same-origin")
      .with("Cross-Origin-Opener-Policy", "same-origin");
}

}  // namespace

void Server::run(const std::stop_token& stop) {
  const std::stop_callback on_stop(stop, [this] { listener_->drain(); });
  const auto settings = [] {
    // A plan travels as a JSON string, which may double its size.
    return http::TransportSettings{.max_connections = 256,
                                   .max_body_bytes = 4 * max_plan_bytes,
                                   .read_timeout = std::chrono::seconds(30),
                                   .idle_timeout = std::chrono::seconds(75)};
  };
  listener_->run({.settings = settings, .handle = [&](http::Request request, const http::Respond& respond) {
                    handle(std::move(request), respond, stop);
                  }});
}

void Server::handle(http::Request request, const http::Respond& respond, const std::stop_token& stop) {
  if (auto response = early_response(request)) return respond(with_security_headers(*std::move(response)));
  // Runs are scheduled as a caller of their own, so that slow statements leave workers for typing and polling.
  const std::string group = request.path() == "/api/run" ? "runs" : "views";
  const auto work = [this, request = std::move(request), respond, stop] {
    const std::stop_callback on_stop(stop, [source = request.stop]() mutable { source.request_stop(); });
    respond(with_security_headers(answer(request)));
  };
  if (!workers_.submit(group, {.slots = 16, .queue = 256}, {work, [] {}}))
    respond(
        with_security_headers(http::Response::refusal(503, "unavailable", "The console is busy. Try again shortly.")));
}

std::optional<http::Response> Server::early_response(const http::Request& request) {
  if (const auto& fault = request.fault) return http::Response::refusal(fault->status, fault->code, fault->message);
  // The policy's `allowed_hosts` and `allowed_origins` are for `serve`, and never apply here.
  if (const auto refusal = http::check_origin(request, ServerSettings(), true)) {
    return http::Response::refusal(refusal->status, refusal->error_code,
                                   "The console answers only its own page, at localhost or an IP address.");
  }
  if (request.method == "GET" || request.method == "HEAD") {
    if (auto file = serve_page(request.path())) return file;
  }
  if (request.method != "POST" || !request.path().starts_with(api_prefix))
    return http::Response::refusal(404, "not_found", "No such route.");
  if (request.path() == "/api/enter") {
    if (const auto key = login_.redeem(request.body))
      return http::Response{.body = Json::object({{"key", *key}}).dump()};
  } else if (login_.admits(request.header("authorization"))) {
    return std::nullopt;
  }
  return http::Response::refusal(401, "unauthenticated",
                                 "Open the link that `querygate console` printed. It works once.")
      .with("WWW-Authenticate", "Bearer");
}

http::Response Server::answer(const http::Request& request) const {
  try {
    const auto arguments = Json::parse(request.body);
    if (!arguments) return http::Response::refusal(400, "bad_request", arguments.error().message);
    return api_.answer(request.path().substr(api_prefix.size()), *arguments, request.stop.get_token());
  } catch (const std::exception& error) {
    return http::Response::refusal(500, "unavailable", std::string("The console failed: ") + error.what());
  }
}

}  // namespace querygate::console
