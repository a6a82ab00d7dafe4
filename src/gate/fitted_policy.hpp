#pragma once

#include "engine/connection.hpp"
#include "gate/prepared_plans.hpp"
#include "policy/load.hpp"
#include "policy/view.hpp"

namespace querygate {

/// What one source's catalog said of the tables that a policy names.
struct SourceCatalog {
  std::vector<std::string> wanted;
  Catalog catalog;

  /// Whether the policy would load alike from the other. Tables that it does not name come and go without concern.
  [[nodiscard]] bool agrees_with(const Catalog& other) const;
  /// Whether one of the wanted tables is there, leaving aside those that all tenants share.
  [[nodiscard]] bool has_own_table() const;
};
/// By the source's name.
using Catalogs = std::map<std::string, SourceCatalog>;
using OpenConnections = std::map<std::string, std::unique_ptr<Connection>>;

/// A policy as it was loaded against some catalogs, with its callers' views. Thread-safe.
struct FittedPolicy {
  /// What a load starts from, and what it leaves.
  struct Sources {
    /// Those that are absent are read.
    Catalogs catalogs;
    OpenConnections connections;
    /// By source: whose rows to sample, in place of the policy's sample tenant's.
    std::map<std::string, std::string> tenants;
  };

  /// `earlier` is what the same document gave for other catalogs.
  static Result<std::shared_ptr<const FittedPolicy>> load(const Document& document, SchemaFit fit,
                                                          const Policy* earlier, Sources& sources);
  FittedPolicy(std::shared_ptr<const Policy> policy, Catalogs catalogs)
      : policy(std::move(policy)), views(*this->policy), catalogs(std::move(catalogs)) {}

  std::shared_ptr<const Policy> policy;
  ViewCache views;
  PreparedPlans plans;
  Catalogs catalogs;
};

inline constexpr std::chrono::seconds time_to_connect_at_load{10};

}  // namespace querygate
