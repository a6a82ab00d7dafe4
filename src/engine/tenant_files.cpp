#include "engine/tenant_files.hpp"

#include <algorithm>

#include "value/text.hpp"

namespace querygate {
namespace {

namespace fs = std::filesystem;

fs::path tenants_folder(const Source& source) {
  std::error_code unknown;
  const fs::path named(source.address);
  return fs::is_directory(named, unknown) ? named : named.parent_path();
}

/// A file system may open a name in another case, or in another form of its accents. Its listing has the true one.
bool lists(const fs::path& folder, std::string_view name) {
  std::error_code failure;
  if (!fs::exists(folder / name, failure)) return false;
  for (fs::directory_iterator each(folder, failure); !failure && each != fs::end(each); each.increment(failure)) {
    if (each->path().filename().native() == name) return !each->is_symlink(failure) && !failure;
  }
  return false;
}

}  // namespace

fs::path tenant_file(const Source& source) { return tenants_folder(source) / source.tenant; }

bool has_tenant_file(const Source& source) {
  // The folders before the first attribute are the operator's own choice.
  const std::size_t fixed = source.per_caller->texts[0].rfind('/') + 1;
  fs::path path = tenants_folder(source) / source.tenant.substr(0, fixed);
  for (const std::string_view step : split(std::string_view(source.tenant).substr(fixed), '/')) {
    if (!lists(path, step)) return false;
    path /= step;
  }
  std::error_code unknown;
  return fs::is_regular_file(path, unknown) && !fs::equivalent(path, source.address, unknown);
}

}  // namespace querygate
