#pragma once

#include "engine/mysql/connector.hpp"
#include "engine/mysql/watchdog.hpp"
#include "value/closer.hpp"

namespace querygate::mysql {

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

using MysqlStatement = std::unique_ptr<MYSQL_STMT, Closer<mysql_stmt_close>>;

/// A client of MySQL or MariaDB whose every wait ends at a deadline.
class MysqlSession {
 public:
  static Result<MysqlSession> open(const MysqlAddress& address, const Deadline& deadline);

  [[nodiscard]] MYSQL* handle() const { return handle_.get(); }
  /// Runs a command that gives no rows.
  Status command(const std::string& sql, const Deadline& deadline);
  /// Runs a query that gives one value. Empty if that is null, or if the query fails.
  std::optional<std::string> value(const std::string& sql, const Deadline& deadline);

  /// While the watch lives, every call on the handle fails once the deadline is over.
  [[nodiscard]] Watchdog::Watch watch(const Deadline& deadline) { return {*watchdog_, deadline}; }
  /// After this, nothing that is called on the session can wait.
  void shut() { watchdog_->shut(); }

 private:
  /// Empty on success, otherwise the cause.
  std::string log_in(const MysqlAddress& address, const Deadline& deadline);

  std::unique_ptr<Watchdog> watchdog_ = std::make_unique<Watchdog>();
  std::unique_ptr<MYSQL, Closer<mysql_close>> handle_;
};

}  // namespace querygate::mysql

template <>
struct querygate::Spelling<querygate::mysql::MysqlAddress::Tls> {
  static constexpr auto words =
      std::to_array<std::string_view>({"disabled", "preferred", "required", "verify_ca", "verify_identity"});
};
