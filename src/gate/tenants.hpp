#pragma once

#include <list>
#include <mutex>

#include "gate/pipeline.hpp"
#include "value/lru.hpp"

namespace querygate {

/// Finds each caller's tenant, and the policy as it fits that tenant's tables. Tenants whose catalogs are alike share
/// one. A tenant's catalog is read by its first request, and again from time to time. Thread-safe.
class Tenants {
 public:
  /// `document` must outlive it.
  Tenants(const Document& document, std::shared_ptr<const Pipeline> opened);

  /// Waits for the catalog if that is due. A caller without a tenant gets a pipeline that refuses.
  [[nodiscard]] std::shared_ptr<const Pipeline> pipeline(const Caller& caller);
  /// What is closed for the tenants that have been seen, up to a hundred of them.
  [[nodiscard]] std::vector<Issue> degraded() const;

 private:
  using Clock = std::chrono::steady_clock;
  struct Found {
    std::shared_ptr<const Tenant> tenant;
    std::shared_ptr<const FittedPolicy> fitted;
  };
  struct Known {
    std::shared_ptr<const Tenant> tenant;
    std::weak_ptr<const FittedPolicy> fitted;
    Clock::time_point read_at;
  };

  Result<Found> find(const Caller& caller);
  Result<Found> read(const std::vector<std::string>& names);
  Result<std::shared_ptr<const FittedPolicy>> fitted_to(Catalogs catalogs, const std::vector<std::string>& names);
  /// These need the lock.
  [[nodiscard]] bool is_due(const Known& known) const;
  void note_closed(const std::string& key, const ClosedParts& closed);

  const Document* document_;
  std::shared_ptr<const Pipeline> opened_;
  mutable std::mutex mutex_;
  Lru<Known> known_;
  /// The one that fitted a catalog last is first.
  std::list<std::shared_ptr<const FittedPolicy>> fitted_;
  std::map<std::string, ClosedParts> closed_;
  Clock::time_point next_routine_reading_;
};

}  // namespace querygate
