#pragma once

#include <atomic>
#include <mutex>

#include "gate/compile.hpp"
#include "value/lru.hpp"

namespace querygate {

/// A request, as far as compiling it goes.
struct CompileRequest {
  const Json& plan;
  const View& view;
  const Offer& offer;
  Inputs inputs;
  std::size_t max_rows = 1;
  const ExportSettings* exports = nullptr;
  const Tenant* tenant = nullptr;
  bool from_named_tool = false;
};

/// Keeps the statements of one policy for requests of the same shape. It gives what `compile` would. Thread-safe.
class PreparedPlans {
 public:
  Result<Compiled> compile(CompileRequest request) const;
  /// The requests that needed no compiling.
  [[nodiscard]] std::uint64_t hits() const { return hits_; }

 private:
  struct Variant;
  /// What is known of one key.
  struct Entry {
    std::vector<std::shared_ptr<const Variant>> variants;
    /// Its variants have pinned values, and so are kept under a key of each caller's own.
    bool is_private = false;
    bool is_repeatable = true;
    std::size_t bytes = 0;
  };

  /// Null the first time, so that a plan which is sent once costs no recording.
  std::shared_ptr<const Entry> find(const std::string& key) const;
  void keep(const std::string& key, Entry entry) const;
  void put(const std::string& key, std::shared_ptr<const Entry> entry) const;

  static constexpr std::size_t most_keys = 4096;
  mutable std::mutex mutex_;
  mutable Lru<std::shared_ptr<const Entry>> entries_{most_keys};
  mutable std::size_t bytes_ = 0;
  mutable std::atomic<std::uint64_t> hits_ = 0;
};

}  // namespace querygate
