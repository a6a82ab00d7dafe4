#include "engine/sqlite/quota.hpp"

#include <dlfcn.h>
#include <sqlite3.h>

#include <algorithm>
#include <new>

namespace querygate::sqlite {
namespace {

// SQLite passes its allocator no context, so these two are how the allocator finds its way.
Quota*& quota_of_thread() {
  thread_local Quota* quota = nullptr;
  return quota;
}

sqlite3_mem_methods& inner_allocator() {
  static sqlite3_mem_methods methods{};
  return methods;
}

/// Takes the growth from the quota beforehand, and afterwards corrects it to what the allocator really gave.
template <typename Allocate>
void* counted(void* old, int bytes, Allocate allocate) {
  Quota* quota = Quota::current();
  if (!quota) return allocate();
  const std::int64_t before = old ? inner_allocator().xSize(old) : 0;
  if (!quota->memory.take(bytes - before)) return nullptr;
  void* block = allocate();
  quota->memory.give_back(bytes - (block ? inner_allocator().xSize(block) : before));
  return block;
}

bool wrap_allocator() {
  // SQLite keeps pointers to this code for good, so a host must not unload a shared object that holds it.
  static constexpr char anchor = 0;
  if (Dl_info object{}; dladdr(&anchor, &object) != 0)
    dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);

  if (sqlite3_config(SQLITE_CONFIG_GETMALLOC, &inner_allocator()) != SQLITE_OK) return false;
  sqlite3_mem_methods counting = inner_allocator();
  counting.xMalloc = [](int bytes) {
    return counted(nullptr, bytes, [&] { return inner_allocator().xMalloc(bytes); });
  };
  counting.xRealloc = [](void* old, int bytes) {
    return counted(old, bytes, [&] { return inner_allocator().xRealloc(old, bytes); });
  };
  counting.xFree = [](void* block) {
    if (Quota* quota = Quota::current(); quota && block) quota->memory.give_back(inner_allocator().xSize(block));
    inner_allocator().xFree(block);
  };
  return sqlite3_config(SQLITE_CONFIG_MALLOC, &counting) == SQLITE_OK;
}

}  // namespace

bool Quota::Meter::take(std::int64_t bytes) {
  if (bytes > 0 && used_ + bytes > limit_) {
    exceeded_ = true;
    return false;
  }
  used_ += bytes;
  peak_ = std::max(peak_, used_);
  return true;
}

Quota::Quota(std::int64_t memory_bytes, std::int64_t temp_bytes) : memory(memory_bytes), temp(temp_bytes) {
  quota_of_thread() = this;
}

Quota::~Quota() { quota_of_thread() = nullptr; }

Quota* Quota::current() { return quota_of_thread(); }

void HeldMemory::grow(std::size_t bytes) {
  Quota* quota = Quota::current();
  if (quota && !quota->memory.take(static_cast<std::int64_t>(bytes))) throw std::bad_alloc();
  bytes_ += bytes;
}

void HeldMemory::shrink(std::size_t bytes) {
  if (Quota* quota = Quota::current()) quota->memory.give_back(static_cast<std::int64_t>(bytes));
  bytes_ -= bytes;
}

bool count_sqlite_allocations() {
  static const bool wrapped = wrap_allocator();
  return wrapped;
}

}  // namespace querygate::sqlite
