#pragma once

#include <list>
#include <string>
#include <string_view>
#include <unordered_map>

namespace querygate {

/// A map of bounded size that forgets what was used longest ago. Not thread-safe.
template <typename T>
class Lru {
 public:
  explicit Lru(std::size_t capacity) : capacity_(capacity) {}

  T* find(std::string_view key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return &found->second->second;
  }

  T& put(std::string key, T value) {
    erase(key);
    if (full()) take_oldest();
    entries_.emplace_front(std::move(key), std::move(value));
    index_.emplace(entries_.front().first, entries_.begin());
    return entries_.front().second;
  }

  void erase(std::string_view key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return;
    const auto entry = found->second;
    index_.erase(found);
    entries_.erase(entry);
  }

  [[nodiscard]] bool full() const { return entries_.size() >= capacity_; }

  T take_oldest() {
    T value = std::move(entries_.back().second);
    erase(entries_.back().first);
    return value;
  }

 private:
  using Entries = std::list<std::pair<std::string, T>>;
  std::size_t capacity_;
  Entries entries_;
  std::unordered_map<std::string_view, typename Entries::iterator> index_;
};

}  // namespace querygate
