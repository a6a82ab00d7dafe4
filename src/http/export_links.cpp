#include "http/export_links.hpp"

#include <fmt/core.h>

#include "export/writer.hpp"
#include "gate/seal.hpp"
#include "http/oauth.hpp"
#include "http/origin.hpp"
#include "syntax/tidy.hpp"
#include "value/digest.hpp"

// Its content is `[expiry, format, owner, plan, voucher]`.
namespace querygate::http {
namespace {

/// Common proxies refuse a request line of more than 8 KB.
constexpr std::size_t longest_link = 7000;

Seal link_seal(const ExportSettings& exports) { return {"export link", exports.link_secret}; }

std::string owner_of(const RequestContext& context) { return sha256_hex(context.identity()).substr(0, 16); }

std::int64_t unix_time() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()).time_since_epoch().count();
}

}  // namespace

Result<ExportLink> Links::link_to(const Json& plan, ExportFormat format) const {
  const Deployment& deployment = *context_->deployment;
  const ExportSettings exports = deployment.policy().exports.value_or(ExportSettings());
  const bool authenticates = deployment.server().jwt || !deployment.server().api_keys.empty();
  const std::int64_t now = unix_time();
  std::int64_t expiry = now + exports.link_seconds;
  auth::Voucher voucher;
  if (exports.plain_links && authenticates) {
    voucher = deployment.authenticator.vouch(credential_of(context_->request));
    expiry = static_cast<std::int64_t>(std::min(static_cast<double>(expiry), voucher.good_until));
  }
  if (expiry <= now) return Error{.failure = Failure::not_approved, .message = "The caller's token has run out."};
  const Json content = Json::array({expiry, spell(format), owner_of(*context_), plan, voucher.content});
  std::string url = fmt::format("{}/{}/exports/{}", base_url(context_->request, deployment.server()),
                                deployment.server().prefix, link_seal(exports).close(content.dump()));
  if (url.size() > longest_link)
    return refused_plan({{.code = "plan_too_large", .message = "This plan is too long for a link. Use fewer values."}});
  return ExportLink{std::move(url), expiry - now, authenticates && !exports.plain_links};
}

bool OpenedLink::belongs_to(const RequestContext& context) const { return owner == owner_of(context); }

Result<OpenedLink, Response> open_link(const RequestContext& context) {
  const ExportSettings exports = context.deployment->policy().exports.value_or(ExportSettings());
  const auto content = Json::parse(link_seal(exports).open(context.match.subject).value_or(""));
  const auto format =
      content && content->items().size() == 5 ? parse_word<ExportFormat>(content->items()[1].text()) : std::nullopt;
  if (!format)
    return Response::refusal(404, "invalid_link", "This is no export link. It may have been copied wrongly.");
  const Json::Array& parts = content->items();
  if (parts[0].integer() <= unix_time())
    return Response::refusal(410, "link_expired", "This link has expired. Ask for the export again.");
  return OpenedLink{parts[3], *format,
                    exports.plain_links ? context.deployment->authenticator.redeem(parts[4]) : nullptr,
                    parts[2].text()};
}

}  // namespace querygate::http
