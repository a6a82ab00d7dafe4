#pragma once

#include <mysql.h>

#include "engine/connection.hpp"
#include "value/closer.hpp"

namespace querygate {

/// `mysql://user:password@host:port/database?ssl-mode=…&ssl-ca=…&socket=…`, taken apart.
struct MysqlAddress {
  enum class Tls : std::uint8_t { disabled, preferred, required, verify_ca, verify_identity };
  std::string host;
  unsigned port = 3306;
  std::string socket;
  std::string user;
  std::string password;
  std::string database;
  Tls tls = Tls::preferred;
  std::string ca_file;

  static Result<MysqlAddress> parse(const std::string& url);
};

template <>
struct Spelling<MysqlAddress::Tls> {
  static constexpr auto words =
      std::to_array<std::string_view>({"disabled", "preferred", "required", "verify_ca", "verify_identity"});
};

/// A client of MySQL or MariaDB whose every wait ends at a deadline.
class MysqlSession {
 public:
  static Result<MysqlSession> open(const MysqlAddress& address, const Deadline& deadline);

  [[nodiscard]] MYSQL* handle() const { return handle_.get(); }
  /// Runs a command that gives no rows.
  Status command(const std::string& sql, const Deadline& deadline);

  /// Takes one of the connector's non-blocking calls to its end. `waiting` is what its `_start` function returned, and
  /// `resume` calls its `_cont`. Past the deadline the socket is shut, which makes the call fail.
  void finish(int waiting, const Deadline& deadline, const std::function<int(int)>& resume);
  /// After this, nothing that is called on the session can wait.
  void shut();

 private:
  std::unique_ptr<MYSQL, Closer<mysql_close>> handle_;
};

}  // namespace querygate
