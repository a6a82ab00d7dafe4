#include "http/api.hpp"

#include <algorithm>

#include "http/export_links.hpp"
#include "value/digest.hpp"
#include "value/text.hpp"

namespace querygate::http::api {
namespace {

/// The same for a resource that is absent, hidden or not on offer, and it names none.
Error no_such_resource() { return {.failure = Failure::unknown_resource, .message = "No such resource."}; }

bool wants_csv(const Request& request) {
  const std::string accept = lower(request.header("accept"));
  if (!contains(accept, "text/csv") && !contains(accept, "text/*")) return false;
  const double csv = acceptance(accept, "text/csv");
  const double json = acceptance(accept, "application/json");
  return csv > json || (csv > 0 && csv == json && !contains(accept, "application/json"));
}

/// The ETag is a hash of the body, so all servers agree on it, and it changes only when this caller's reply does.
Response tagged(const Request& request, const Json& body) {
  Response response{.body = body.dump()};
  const std::string tag = '"' + sha256_hex(response.body).substr(0, 32) + '"';
  const std::string_view known = request.header("if-none-match");
  if (known == "*" || contains(known, tag)) response = {.status = 304, .content_type = {}};
  return std::move(response).with("ETag", tag).with("Cache-Control", "private, no-cache");
}

/// Tells the caller what there is to read, and audits that.
Response describe(const RequestContext& context, Json arguments, const std::function<Result<Json>(const View&)>& tell) {
  const auto pipeline = context.deployment->pipeline(*context.caller);
  const auto view = pipeline->view(*context.caller);
  const auto told = view ? tell(**view) : view.error();
  if (!told) return Response::of(pipeline->refuse(told.error(), request_of(context)));
  const Status noted = pipeline->note_described(std::move(arguments), request_of(context));
  return noted ? tagged(context.request, *told) : Response::of(noted.error());
}

/// The index among `words` of a parameter's value. An absent one is the first.
std::optional<std::size_t> chosen(const Request& request, std::string_view parameter,
                                  std::initializer_list<std::string_view> words) {
  const std::vector<std::string> values = request.parameter(parameter);
  const auto* found = values.empty() ? words.begin() : std::ranges::find(words, values.front());
  if (found == words.end() || values.size() > 1) return std::nullopt;
  return static_cast<std::size_t>(found - words.begin());
}

}  // namespace

querygate::Request request_of(const RequestContext& context) {
  return {*context.caller, context.options, context.deployment->offer, {}};
}

PlanReader reader_of(const RequestContext& context) {
  return [&context](const View& view, Json& plan) -> Status {
    const std::string& resource = context.match.subject;
    if (resource.empty() || find_offered(view, context.deployment->offer, resource)) {
      return plan_from_text(context.request.body, resource)(view, plan);
    }
    plan = Json::object({{"resource", clip(resource)}});
    return no_such_resource();
  };
}

Response query(const RequestContext& context) {
  const auto form = wants_csv(context.request) ? std::nullopt : std::optional(RowForm::objects);
  const auto ran =
      context.deployment->pipeline(*context.caller)->run_encoded(reader_of(context), request_of(context), form);
  if (!ran) return Response::of(ran.error());
  if (form) return {.body = ran->to_json(), .row_count = ran->row_count};
  const Answer& answer = ran->start;
  Response csv{.body = answer.to_csv(),
               .content_type = "text/csv; charset=utf-8",
               .headers = {{"Querygate-Truncated", answer.truncated ? "true" : "false"}},
               .row_count = ran->row_count};
  if (!answer.next_cursor.empty()) csv.headers.emplace_back("Querygate-Next-Cursor", answer.next_cursor);
  return csv;
}

Response validate(const RequestContext& context) {
  const Status valid = context.deployment->pipeline(*context.caller)->validate(reader_of(context), request_of(context));
  return valid ? Response{.body = R"({"valid":true})"} : Response::of(valid.error());
}

Response contract(const RequestContext& context) {
  const std::string& resource = context.match.subject;
  return describe(context, Json::object({{"resource", clip(resource)}}), [&](const View& view) -> Result<Json> {
    if (!find_offered(view, context.deployment->offer, resource)) return no_such_resource();
    const auto contract = context.deployment->toolset.gate().contract(resource, *context.caller);
    if (!contract) return contract.error();
    return Json::object({{"resource", resource},
                         {"dictionary", contract->dictionary},
                         {"schema", contract->schema},
                         {"fingerprint", contract->fingerprint}});
  });
}

Response resources(const RequestContext& context) {
  return describe(context, Json::object(), [&](const View& view) -> Result<Json> {
    Json list = Json::array();
    for (const Resource* resource : offered(view, context.deployment->offer))
      list.push(Json::object({{"name", resource->name}, {"description", resource->description}}));
    return Json::object({{"resources", list}});
  });
}

Response tools(const RequestContext& context) {
  constexpr std::array providers{Provider::mcp, Provider::openai, Provider::anthropic, Provider::gemini,
                                 Provider::openai_responses};
  const auto provider = chosen(context.request, "for", {"mcp", "openai", "anthropic", "gemini", "openai-responses"});
  if (!provider)
    return Response::refusal(400, "bad_request", "for is one of mcp, openai, openai-responses, anthropic and gemini.");
  const auto strict = chosen(context.request, "strict", {"false", "true"});
  if (!strict) return Response::refusal(400, "bad_request", "strict is true or false.");
  const auto definitions =
      context.deployment->toolset.definitions(*context.caller, providers.at(*provider), *strict == 1);
  if (!definitions) return Response::of(definitions.error());
  const auto instructions = context.deployment->toolset.instructions(*context.caller);
  if (!instructions) return Response::of(instructions.error());
  Json body = Json::object({{"tools", *definitions}});
  if (!instructions->empty()) body.set("instructions", *instructions);
  return tagged(context.request, body);
}

Response call(const RequestContext& context) {
  const std::string_view arguments = trim(context.request.body).empty() ? std::string_view("{}") : context.request.body;
  const Links links(context);
  RunOptions options = context.options;
  options.links = &links;
  ToolReply reply = context.deployment->toolset.call(context.match.subject, arguments, *context.caller, options);
  return {.status = reply.error ? http_status(reply.error->failure) : 200,
          .body = std::move(reply.text),
          .content_type = reply.is_json ? "application/json" : "text/plain; charset=utf-8",
          .error_code = reply.error ? name(reply.error->failure) : "",
          .row_count = reply.row_count};
}

}  // namespace querygate::http::api
