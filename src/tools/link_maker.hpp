#pragma once

#include "querygate/export.hpp"

namespace querygate {

struct ExportLink {
  std::string url;
  std::int64_t seconds_left = 0;
  /// A download needs the caller's credential.
  bool needs_credential = true;
};

/// What a server lends the export tool, for one request.
class LinkMaker {
 public:
  LinkMaker() = default;
  LinkMaker(const LinkMaker&) = delete;
  LinkMaker(LinkMaker&&) = delete;
  LinkMaker& operator=(const LinkMaker&) = delete;
  LinkMaker& operator=(LinkMaker&&) = delete;
  virtual ~LinkMaker() = default;

  [[nodiscard]] virtual Result<ExportLink> link_to(const Json& plan, ExportFormat format) const = 0;
};

}  // namespace querygate
