#pragma once

#include "engine/connection.hpp"
#include "engine/trino/address.hpp"

namespace querygate::trino {

/// Takes one page's rows, with the result's `columns`. Returning false cancels the rest.
using PageSink = std::function<Result<bool>(const Json& columns, const Json::Array& rows)>;

/// Trino's client protocol: posts a statement, and follows its pages to the end or cancels it.
class TrinoClient {
 public:
  TrinoClient(TrinoAddress address, std::int64_t max_scan_bytes)
      : address_(std::move(address)), max_scan_bytes_(max_scan_bytes) {}

  [[nodiscard]] const TrinoAddress& address() const { return address_; }
  /// The detail of a failure that Trino reports starts with its name for it, such as `PERMISSION_DENIED: `.
  Status run(const Statement& statement, const Deadline& deadline, const PageSink& sink) const;

 private:
  [[nodiscard]] std::vector<std::string> identity() const;
  [[nodiscard]] std::vector<std::string> session(const Statement& statement, const Deadline& deadline) const;
  void cancel(const std::string& url) const;

  TrinoAddress address_;
  std::int64_t max_scan_bytes_;
};

}  // namespace querygate::trino
