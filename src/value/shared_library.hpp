#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace querygate {

/// A C library that is loaded at first use, so that a start pays only for those that it needs.
struct SharedLibrary {
  const char* file;

  /// Why it cannot be used. Empty if it can.
  [[nodiscard]] std::string obstacle() const {
#ifndef QUERYGATE_SELF_CONTAINED
    if (!open()) return std::string("A library is missing: ") + dlerror() + ". Install the package that has it.";
#endif
    return {};
  }

  template <typename Function>
  Function* find(const char* name) const {
    void* opened = open();
    void* found = opened ? dlsym(opened, name) : nullptr;
    if (!found) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(found);
  }

 private:
  [[nodiscard]] void* open() const { return dlopen(file, RTLD_LAZY | RTLD_LOCAL); }
};

}  // namespace querygate

// In this namespace, the function's name then means one that loads the library and calls it.
// NOLINTBEGIN(cppcoreguidelines-macro-usage, bugprone-macro-parentheses)
#ifdef QUERYGATE_SELF_CONTAINED
#define QG_LOADED(library, function) using ::function
#else
#define QG_LOADED(library, function)                                            \
  struct Loaded_##function {                                                    \
    template <typename... Arguments>                                            \
    auto operator()(Arguments&&... arguments) const {                           \
      static auto* const found = library.find<decltype(::function)>(#function); \
      return found(std::forward<Arguments>(arguments)...);                      \
    }                                                                           \
  };                                                                            \
  inline constexpr Loaded_##function function
#endif
// NOLINTEND(cppcoreguidelines-macro-usage, bugprone-macro-parentheses)
