#include "http/service.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "auth/parent.hpp"
#include "http/api.hpp"
#include "http/export_links.hpp"
#include "http/exports.hpp"
#include "http/mcp_endpoint.hpp"
#include "http/oauth.hpp"
#include "http/openapi.hpp"
#include "http/origin.hpp"
#include "value/digest.hpp"
#include "value/text.hpp"

namespace querygate::http {
namespace {

/// Bounds the requests that wait for the JWKS to be read again. They are unauthenticated, and each holds a body.
constexpr int max_awaiting_keys = 128;
constexpr unsigned most_loops = 64;

Response no_such_route() { return Response::refusal(404, "not_found", "No such route."); }

std::size_t degraded_parts(const Deployment& deployment) { return deployment.toolset.gate().live().degraded().size(); }

/// A degraded server is ready, since any other would be degraded too. The route is public, so it gives only a count.
Response readiness(const Deployment& deployment) {
  const std::size_t parts = degraded_parts(deployment);
  return {.body = parts == 0 ? R"({"status":"ok"})" : fmt::format(R"({{"status":"degraded","degraded":{}}})", parts)};
}

/// The response, if the method, path and headers settle it before authentication. A link may name the caller.
std::optional<Response> early_response(RequestContext& context, bool on_loopback) {
  const Request& request = context.request;
  const Route* route = context.match.route;
  if (const auto& fault = request.fault) return Response::refusal(fault->status, fault->code, fault->message);
  if (auto refusal = check_origin(request, context.deployment->server(), on_loopback)) return refusal;
  context.passed_origin = true;
  if (!route) return no_such_route();
  if (is_preflight(request)) return preflight_response();
  const bool is_download = route->endpoint == Endpoint::download;
  const bool takes_head = route->method == "GET" && !is_download;
  if (request.method != route->method && (request.method != "HEAD" || !takes_head)) {
    return Response::refusal(405, "method_not_allowed", fmt::format("This route takes {}.", route->method))
        .with("Allow", std::string(takes_head ? "GET, HEAD" : route->method));
  }
  if (!is_download) return std::nullopt;
  auto link = open_link(context);
  if (!link) return std::move(link.error());
  if (!context.caller) context.caller = link->vouched_for;
  return std::nullopt;
}

/// By OpenTelemetry's conventions for HTTP servers. The path is left out, since it holds the client's own text.
void start_span(RequestContext& context) {
  const Route& route = *context.match.route;
  if (!context.deployment->policy().tracing || route.endpoint == Endpoint::mcp) return;
  std::string pattern = fmt::format("/{}/{}", context.deployment->server().prefix, route.pattern);
  if (const std::size_t star = pattern.find('*'); star != std::string::npos)
    pattern.replace(
        star, 1,
        route.endpoint == Endpoint::call ? "{tool}" : (route.endpoint == Endpoint::download ? "{link}" : "{resource}"));
  Span& span = context.span = context.deployment->pipeline()->start_span(
      context.options, fmt::format("{} {}", context.request.method, pattern), Span::Kind::server);
  context.options.span = &span;
  span.set("http.request.method", context.request.method);
  span.set("http.route", pattern);
  span.set("url.scheme", context.deployment->transport.tls ? "https" : "http");
  span.set("querygate.request_id", context.options.request_id);
}

void end_span(Span span, const Response& response) {
  if (!span) return;
  span.set("http.response.status_code", response.status);
  if (!response.error_code.empty()) span.set("querygate.error", response.error_code);
  if (response.status >= 500) span.fail(std::to_string(response.status));
}

}  // namespace

Service::Service(Listener& listener, LaunchOptions launch, FirstLoad first)
    : listener_(&listener),
      launch_(std::move(launch)),
      reloader_(launch_, std::move(first), log_, metrics_),
      prober_([this] { probe(); }, std::chrono::seconds(30)),
      key_refresher_([this] { refresh_keys(); }, std::chrono::milliseconds(500)) {}

void Service::run() {
  const std::string_view scheme = reloader_.current()->transport.tls ? "https" : "http";
  log_.write("listening", Json::object({{"url", fmt::format("{}://{}", scheme, listener_->address())},
                                        {"prefix", reloader_.current()->server().prefix},
                                        {"fingerprint", reloader_.current()->policy().fingerprint}}));
  reloader_.start();
  listener_->run(
      {.settings = [this] { return reloader_.current()->transport; },
       .handle = [this](Request request, Respond respond) { handle(std::move(request), std::move(respond)); },
       .loops = std::clamp(std::thread::hardware_concurrency(), 1U, most_loops)});
  log_.write("stopped");
}

void Service::drain() {
  if (!draining_.exchange(true)) log_.write("draining");
  listener_->drain();
}

void Service::handle(Request request, Respond respond) {
  const auto context = std::make_shared<RequestContext>(RequestContext{.request = std::move(request),
                                                                       .deployment = reloader_.current(),
                                                                       .options = launch_.options,
                                                                       .respond = std::move(respond),
                                                                       .arrived = std::chrono::steady_clock::now()});
  context->match = match_route(context->request.path(), context->deployment->server().prefix);
  context->options.request_id = new_request_id();
  context->options.prompt = percent_decoded(context->request.header("querygate-prompt"));
  context->options.traceparent = checked_traceparent(context->request.header("traceparent"));
  context->options.stop = context->request.stop.get_token();
  context->caller = launch_.fixed_caller;
  if (auto response = early_response(*context, launch_.on_loopback)) {
    finish(*context, *std::move(response));
  } else if (context->match.route->needs_caller && !context->caller) {
    authenticate(context, true);
  } else {
    dispatch(context);
  }
}

void Service::authenticate(const Shared& context, bool may_wait_for_keys) {
  const auth::Authenticator& authenticator = context->deployment->authenticator;
  const std::string_view credential = credential_of(context->request);
  auto caller = launch_.parent_key.empty() ? authenticator.identify(credential)
                                           : auth::named_by_parent(credential, launch_.parent_key);
  if (caller) {
    context->caller = *std::move(caller);
    dispatch(context);
  } else if (may_wait_for_keys && caller.error().kind == auth::Denial::Kind::unknown_key &&
             awaiting_keys_ < max_awaiting_keys) {
    // The issuer may have a new key, or a fetch may have brought it since the token was checked.
    authenticator.key_set()->ask_for_refresh();
    ++awaiting_keys_;
    key_refresher_.run_soon([this, context] {
      --awaiting_keys_;
      authenticate(context, false);
    });
  } else {
    context->denial = caller.error().reason;
    finish(*context, challenge(caller.error(), context->request, context->deployment->server()));
  }
}

void Service::dispatch(const Shared& context) {
  const ServerSettings& server = context->deployment->server();
  const Respond done = [this, context](Response response) { finish(*context, std::move(response)); };
  const auto admit = [&](Response (*answer)(const RequestContext&), bool reads = false, std::string tool = {}) {
    start_span(*context);
    admission_.submit(context, {.tool = std::move(tool),
                                .reads = reads,
                                .exports = answer == api::export_file || answer == api::download,
                                .work = [answer, held = context.get()] { return answer(*held); },
                                .done = done});
  };
  switch (context->match.route->endpoint) {
    case Endpoint::query:
      return admit(api::query, true);
    case Endpoint::validate:
      return admit(api::validate);
    case Endpoint::export_file:
      return admit(api::export_file, true);
    case Endpoint::download:
      return admit(api::download, true);
    case Endpoint::contract:
      return admit(api::contract);
    case Endpoint::resources:
      return admit(api::resources);
    case Endpoint::tools:
      return admit(api::tools);
    case Endpoint::call:
      return admit(api::call, true, clip(context->match.subject));
    case Endpoint::mcp:
      return serve_mcp(context, admission_, cancellations_, launch_.view_page, done);
    case Endpoint::openapi:
      return done({.body = openapi_document(server, !launch_.fixed_caller).dump()});
    case Endpoint::metadata:
      return done(server.jwt ? resource_metadata(context->request, server, *server.jwt) : no_such_route());
    case Endpoint::health:
      return done({.body = R"({"status":"ok"})"});
    case Endpoint::readiness:
      return prober_.run_soon([this, done] {
        done(ready_ && !draining_ ? readiness(*reloader_.current())
                                  : Response::refusal(503, "not_ready", "The server is not ready; its log says why."));
      });
    case Endpoint::metrics:
      if (!server.metrics) return done(no_such_route());
      return done({.body = metrics_.render({listener_->connections(), admission_.workers().running(),
                                            admission_.workers().queued(), context->deployment->policy().fingerprint,
                                            degraded_parts(*context->deployment)}),
                   .content_type = "text/plain; version=0.0.4; charset=utf-8"});
  }
}

void Service::finish(RequestContext& context, Response response) {
  end_span(std::move(context.span), response);
  add_usual_headers(context, response);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - context.arrived;
  const std::string_view route = context.match.route ? context.match.route->label : "none";
  metrics_.count_request(route, response, took.count());
  // No text from the client is logged. The audit file has that, under the same request id.
  std::string members =
      fmt::format(R"(,"request_id":"{}","route":"{}","status":{},"rows":{},"duration_ms":{:.3f})",
                  context.options.request_id, route, response.status, response.row_count, took.count() * 1000);
  if (!response.error_code.empty()) members += fmt::format(R"(,"error":"{}")", response.error_code);
  if (!context.denial.empty()) members += fmt::format(R"(,"reason":"{}")", context.denial);
  log_.write_members("request", members);
  // If the audit file failed, it cannot record the cause. The readiness probe will find the cause and log it.
  if (response.error_code == name(Failure::unavailable)) prober_.run_soon();
  context.respond(std::move(response));
}

void Service::refresh_keys() {
  const std::shared_ptr<auth::KeySet> keys = reloader_.current()->authenticator.key_set();
  const Status fresh = keys ? keys->refresh() : Done{};
  if (!fresh) log_.write("jwks_failed", Json::object({{"cause", fresh.error().describe()}}));
}

void Service::probe() {
  const Status ready = reloader_.current()->pipeline()->ready(std::chrono::seconds(2));
  if (std::exchange(ready_, static_cast<bool>(ready)) == static_cast<bool>(ready)) return;
  log_.write(ready ? "ready" : "not_ready", ready ? Json() : Json::object({{"cause", ready.error().describe()}}));
}

}  // namespace querygate::http
