#pragma once

#include "http/request_context.hpp"
#include "tools/link_maker.hpp"

// A link holds its plan, so nothing is stored, and any server with the same policy accepts it.
namespace querygate::http {

class Links final : public LinkMaker {
 public:
  explicit Links(const RequestContext& context) : context_(&context) {}
  [[nodiscard]] Result<ExportLink> link_to(const Json& plan, ExportFormat format) const override;

 private:
  const RequestContext* context_;
};

struct OpenedLink {
  Json plan;
  ExportFormat format = ExportFormat::csv;
  /// Set where a plain click will do.
  std::shared_ptr<const Caller> vouched_for;
  /// A digest of the identity of the caller that it was made for.
  std::string owner;

  [[nodiscard]] bool belongs_to(const RequestContext& context) const;
};

/// Reads the link of a download, or gives the refusal.
Result<OpenedLink, Response> open_link(const RequestContext& context);

}  // namespace querygate::http
