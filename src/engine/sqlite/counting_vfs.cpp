#include <sqlite3.h>

#include <algorithm>
#include <memory>

#include "engine/sqlite/quota.hpp"

// A database's own files are opened by the default VFS and never pass through here again.
namespace querygate::sqlite {
namespace {

/// The default VFS's own file follows this in memory.
struct TempFile {
  sqlite3_file base;
  std::int64_t bytes;
};

TempFile& temp_file_of(sqlite3_file* file) { return *reinterpret_cast<TempFile*>(file); }
sqlite3_file* inner_of(sqlite3_file* file) { return reinterpret_cast<sqlite3_file*>(&temp_file_of(file) + 1); }
sqlite3_vfs* inner_of(sqlite3_vfs* vfs) { return static_cast<sqlite3_vfs*>(vfs->pAppData); }

template <auto method, typename Return, typename... Parameters>
Return to_inner_file(sqlite3_file* file, Parameters... parameters) {
  return (inner_of(file)->pMethods->*method)(inner_of(file), parameters...);
}

template <auto method, typename Return, typename... Parameters>
Return to_inner_vfs(sqlite3_vfs* vfs, Parameters... parameters) {
  return (inner_of(vfs)->*method)(inner_of(vfs), parameters...);
}

bool count_size(sqlite3_file* file, std::int64_t bytes) {
  Quota* quota = Quota::current();
  if (quota && !quota->temp.take(bytes - temp_file_of(file).bytes)) return false;
  temp_file_of(file).bytes = bytes;
  return true;
}

int close_temp(sqlite3_file* file) {
  count_size(file, 0);
  return inner_of(file)->pMethods->xClose(inner_of(file));
}

int write_temp(sqlite3_file* file, const void* data, int bytes, sqlite3_int64 offset) {
  if (!count_size(file, std::max<std::int64_t>(temp_file_of(file).bytes, offset + bytes))) return SQLITE_FULL;
  return inner_of(file)->pMethods->xWrite(inner_of(file), data, bytes, offset);
}

int truncate_temp(sqlite3_file* file, sqlite3_int64 bytes) {
  return count_size(file, bytes) ? inner_of(file)->pMethods->xTruncate(inner_of(file), bytes) : SQLITE_FULL;
}

/// Version 1 has no memory maps, by which a sort's whole file would become resident.
constexpr sqlite3_io_methods temp_methods{
    .iVersion = 1,
    .xClose = &close_temp,
    .xRead = &to_inner_file<&sqlite3_io_methods::xRead>,
    .xWrite = &write_temp,
    .xTruncate = &truncate_temp,
    .xSync = &to_inner_file<&sqlite3_io_methods::xSync>,
    .xFileSize = &to_inner_file<&sqlite3_io_methods::xFileSize>,
    .xLock = &to_inner_file<&sqlite3_io_methods::xLock>,
    .xUnlock = &to_inner_file<&sqlite3_io_methods::xUnlock>,
    .xCheckReservedLock = &to_inner_file<&sqlite3_io_methods::xCheckReservedLock>,
    // A hint of a size would make the file grow without a write.
    .xFileControl = [](sqlite3_file* /*file*/, int /*operation*/, void* /*argument*/) { return SQLITE_NOTFOUND; },
    .xSectorSize = &to_inner_file<&sqlite3_io_methods::xSectorSize>,
    .xDeviceCharacteristics = &to_inner_file<&sqlite3_io_methods::xDeviceCharacteristics>,
};

int open_counted(sqlite3_vfs* vfs, const char* name, sqlite3_file* file, int flags, int* granted) {
  sqlite3_vfs* inner = inner_of(vfs);
  if ((flags & SQLITE_OPEN_DELETEONCLOSE) == 0) return inner->xOpen(inner, name, file, flags, granted);
  inner_of(file)->pMethods = nullptr;
  const int outcome = inner->xOpen(inner, name, inner_of(file), flags, granted);
  // SQLite closes a file that has methods, even if opening it failed.
  temp_file_of(file) = {.base = {inner_of(file)->pMethods ? &temp_methods : nullptr}, .bytes = 0};
  return outcome;
}

sqlite3_vfs counting_vfs_over(sqlite3_vfs* inner) {
  sqlite3_vfs vfs{
      .iVersion = inner->iVersion >= 2 && inner->xCurrentTimeInt64 ? 2 : 1,
      .szOsFile = static_cast<int>(sizeof(TempFile)) + inner->szOsFile,
      .mxPathname = inner->mxPathname,
      .zName = "querygate",
      .pAppData = inner,
      .xOpen = &open_counted,
      .xDelete = &to_inner_vfs<&sqlite3_vfs::xDelete>,
      .xAccess = &to_inner_vfs<&sqlite3_vfs::xAccess>,
      .xFullPathname = &to_inner_vfs<&sqlite3_vfs::xFullPathname>,
      .xDlOpen = &to_inner_vfs<&sqlite3_vfs::xDlOpen>,
      .xDlError = &to_inner_vfs<&sqlite3_vfs::xDlError>,
      .xDlSym = &to_inner_vfs<&sqlite3_vfs::xDlSym>,
      .xDlClose = &to_inner_vfs<&sqlite3_vfs::xDlClose>,
      .xRandomness = &to_inner_vfs<&sqlite3_vfs::xRandomness>,
      .xSleep = &to_inner_vfs<&sqlite3_vfs::xSleep>,
      .xCurrentTime = &to_inner_vfs<&sqlite3_vfs::xCurrentTime>,
      .xGetLastError = &to_inner_vfs<&sqlite3_vfs::xGetLastError>,
      .xCurrentTimeInt64 = &to_inner_vfs<&sqlite3_vfs::xCurrentTimeInt64>,
  };
  if (!inner->xGetLastError) vfs.xGetLastError = nullptr;
  return vfs;
}

}  // namespace

const char* counting_vfs() {
  // If SQLite cannot start, there is no such VFS, and opening a database says so.
  static const bool registered = [] {
    sqlite3_vfs* inner = sqlite3_vfs_find(nullptr);
    if (!inner) return false;
    static sqlite3_vfs vfs = counting_vfs_over(inner);
    return sqlite3_vfs_register(&vfs, 0) == SQLITE_OK;
  }();
  static_cast<void>(registered);
  return "querygate";
}

}  // namespace querygate::sqlite
