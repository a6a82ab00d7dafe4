#pragma once

namespace querygate {

/// Lets a `unique_ptr` own the handle of a C library.
template <auto close>
struct Closer {
  template <typename T>
  void operator()(T* handle) const {
    close(handle);
  }
};

}  // namespace querygate
