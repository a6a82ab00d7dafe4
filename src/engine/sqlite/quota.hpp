#pragma once

#include <cstddef>
#include <cstdint>

namespace querygate::sqlite {

/// The memory and temporary space that one statement may take. While a quota lives, it counts what its thread takes.
/// Other threads, and so a host's own use of SQLite, are not counted.
class Quota {
 public:
  class Meter {
   public:
    explicit Meter(std::int64_t limit) : limit_(limit) {}
    /// False if there is no room. A negative amount gives back.
    [[nodiscard]] bool take(std::int64_t bytes);
    void give_back(std::int64_t bytes) { used_ -= bytes; }
    void mark_exceeded() { exceeded_ = true; }
    /// Something was denied. Whatever the statement gives after that cannot be trusted.
    [[nodiscard]] bool exceeded() const { return exceeded_; }
    [[nodiscard]] std::int64_t peak() const { return peak_; }

   private:
    std::int64_t limit_;
    std::int64_t used_ = 0;
    std::int64_t peak_ = 0;
    bool exceeded_ = false;
  };

  Quota(std::int64_t memory_bytes, std::int64_t temp_bytes);
  Quota(const Quota&) = delete;
  Quota(Quota&&) = delete;
  Quota& operator=(const Quota&) = delete;
  Quota& operator=(Quota&&) = delete;
  ~Quota();

  /// Null while this thread runs no plan.
  static Quota* current();

  Meter memory;
  Meter temp;
};

/// Memory that a `qg_` function holds outside SQLite's allocator. Throws `std::bad_alloc` if the quota has no room.
class HeldMemory {
 public:
  explicit HeldMemory(std::size_t bytes = 0) { grow(bytes); }
  HeldMemory(const HeldMemory&) = delete;
  HeldMemory(HeldMemory&&) = delete;
  HeldMemory& operator=(const HeldMemory&) = delete;
  HeldMemory& operator=(HeldMemory&&) = delete;
  ~HeldMemory() { shrink(bytes_); }

  void grow(std::size_t bytes);
  void shrink(std::size_t bytes);

 private:
  std::size_t bytes_ = 0;
};

/// Whether SQLite's own allocations count towards a quota. The first call puts a counter in front of its allocator,
/// which SQLite allows only if nothing in the process has used it yet.
bool count_sqlite_allocations();

/// The name of a VFS that is the default one, except that its temporary files count towards a quota.
const char* counting_vfs();

}  // namespace querygate::sqlite
