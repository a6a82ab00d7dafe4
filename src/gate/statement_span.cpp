#include "gate/statement_span.hpp"

#include "value/number.hpp"

namespace querygate {
namespace {

void set_server(Span& span, std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  std::string_view host = url.substr(0, url.find_first_of("/?"));
  host.remove_prefix(host.rfind('@') + 1);
  const std::size_t colon = host.rfind(':');
  const auto port = colon == std::string_view::npos ? std::nullopt : parse_integer(host.substr(colon + 1));
  if (!host.empty()) span.set("server.address", port ? host.substr(0, colon) : host);
  if (port) span.set("server.port", *port);
}

}  // namespace

Span statement_span(const Span& request, const Policy& policy, const Source& source, const LoweredPlan& plan,
                    const Statement& statement) {
  Span span = request.child("SELECT", Span::Kind::client);
  if (!span) return span;
  span.set("db.system.name", source.engine->system);
  span.set("db.operation.name", "SELECT");
  if (const Resource* root = policy.resource(plan->resource)) {
    const std::string summary = "SELECT " + root->table.text();
    span.rename(summary);
    span.set("db.query.summary", summary);
    span.set("db.collection.name", root->table.text());
  }
  // The name of a tenant's schema holds a caller's attribute.
  if (statement.tenant_schema.empty()) span.set("db.query.text", statement.sql);
  if (!source.engine->is_file) set_server(span, source.address);
  span.set("querygate.source", source.name);
  return span;
}

}  // namespace querygate
