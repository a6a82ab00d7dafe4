#pragma once

#include <string>
#include <vector>

namespace querygate::http {

/// A policy file, and the files and folders that it includes.
class PolicyFiles {
 public:
  explicit PolicyFiles(std::string main_file);

  /// Reads the policy to learn what it includes now. If it cannot be read, the last list stays.
  void survey();
  [[nodiscard]] bool were_readable() const { return readable_; }
  /// Differs whenever one of them, or what its links lead to, has been written or replaced.
  [[nodiscard]] std::string stamp() const;

 private:
  std::string main_file_;
  std::vector<std::string> included_;
  bool readable_ = false;
};

}  // namespace querygate::http
