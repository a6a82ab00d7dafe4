#include "engine/mysql/session.hpp"

#include <errmsg.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>

#include <filesystem>
#include "engine/socket.hpp"
#include "engine/url.hpp"
#include "net/certificates.hpp"
#include "net/libcurl.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::mysql {
namespace {

using CurlText = std::unique_ptr<char, Closer<curl_free>>;

/// Reads ahead of the connector, which would send the login in the clear to a server that offers no TLS. A greeting is
/// a header of 4 bytes, the protocol's number, a version that ends in NUL, 13 bytes, and the first capability flags.
bool may_answer_greeting(int socket, const Deadline& deadline) {
  std::array<char, 256> buffer{};
  while (wait_for_socket(socket, POLLIN, deadline) != 0) {
    const ssize_t size = recv(socket, buffer.data(), buffer.size(), MSG_PEEK | MSG_DONTWAIT);
    // A refusal or a closed connection is for the connector to report.
    if (size <= 0 || (size > 4 && buffer[4] == '\xff')) return true;
    const std::string_view greeting(buffer.data(), static_cast<std::size_t>(size));
    if (const std::size_t end = greeting.find('\0', 5); end != std::string_view::npos && end + 15 < greeting.size())
      return (static_cast<unsigned char>(greeting[end + 15]) & (CLIENT_SSL >> 8U)) != 0;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

}  // namespace

Result<MysqlAddress> MysqlAddress::parse(const std::string& url) {
  if (std::string missing = libcurl.obstacle() + connector.obstacle(); !missing.empty())
    return source_failure(std::move(missing));
  const std::unique_ptr<CURLU, Closer<curl_url_cleanup>> parts(curl_url());
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(parts.get(), which, &text, 0);
    const CurlText owned(text);
    return std::string(text ? text : "");
  };
  if (curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK ||
      contains(url, "%00")) {
    return source_failure("The URL is not of the form mysql://user:password@host:port/database?option=value.");
  }
  MysqlAddress address{.host = part(CURLUPART_HOST),
                       .port = static_cast<unsigned>(parse_integer(part(CURLUPART_PORT)).value_or(3306)),
                       .user = percent_decoded(part(CURLUPART_USER)),
                       .password = percent_decoded(part(CURLUPART_PASSWORD)),
                       .database = percent_decoded(part(CURLUPART_PATH).erase(0, 1))};
  std::erase_if(address.host, [](char c) { return c == '[' || c == ']'; });

  std::optional<Tls> mode;
  const std::string options = part(CURLUPART_QUERY);
  for (const std::string_view option : split(options, '&')) {
    const std::string_view key = option.substr(0, option.find('='));
    const std::string value = percent_decoded(option.substr(std::min(option.size(), key.size() + 1)));
    if (key == "ssl-mode") {
      mode = parse_word<Tls>(lower(value));
      if (!mode) return source_failure("ssl-mode is DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY.");
    } else if (key == "ssl-ca") {
      address.ca_file = value;
    } else if (key == "socket") {
      address.socket = value;
    } else if (!key.empty()) {
      return source_failure(
          fmt::format("The URL has the unknown option {}. The options are: ssl-mode, ssl-ca, socket.", quote(key)));
    }
  }
  address.tls = mode.value_or(address.ca_file.empty() ? Tls::preferred : Tls::verify_ca);
  if (address.tls == Tls::verify_ca && address.ca_file.empty())
    return source_failure("ssl-mode=VERIFY_CA needs ssl-ca.");
  return address;
}

Result<MysqlSession> MysqlSession::open(const MysqlAddress& address, const Deadline& deadline) {
  using Tls = MysqlAddress::Tls;
  static const int started = mysql_library_init(0, nullptr, nullptr);
  MysqlSession session;
  session.handle_.reset(started == 0 ? mysql_init(nullptr) : nullptr);
  MYSQL* handle = session.handle();
  if (!handle) return source_failure("MariaDB Connector/C could not start.");
  const unsigned no_local_files = 0;
  const unsigned protocol = address.socket.empty() ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET;
  const my_bool encrypt = address.tls == Tls::disabled ? 0 : 1;
  // From 3.4 on, the connector checks a certificate's authority only together with its name.
  const Tls least_with_name = MARIADB_PACKAGE_VERSION_ID >= 30400 ? Tls::verify_ca : Tls::verify_identity;
  const my_bool verify_name = address.tls >= least_with_name ? 1 : 0;
#ifdef QUERYGATE_SELF_CONTAINED
  // A wheel has the connector's ways of logging in beside the folder of its libraries.
  if (Dl_info library{}; dladdr(reinterpret_cast<void*>(&::mysql_init), &library) != 0)
    mysql_options(handle, MYSQL_PLUGIN_DIR,
                  (std::filesystem::path(library.dli_fname).parent_path() / "../querygate/mariadb").c_str());
#endif
  mysql_options(handle, MYSQL_OPT_NONBLOCK, nullptr);
  mysql_options(handle, MYSQL_OPT_LOCAL_INFILE, &no_local_files);
  mysql_options(handle, MYSQL_OPT_PROTOCOL, &protocol);
  mysql_options(handle, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  mysql_options(handle, MYSQL_OPT_SSL_ENFORCE, &encrypt);
  mysql_options(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verify_name);
  if (address.tls >= Tls::verify_ca) {
    const std::string& authorities = address.ca_file.empty() ? system_certificates() : address.ca_file;
    if (authorities.empty()) return source_failure(no_certificates);
    mysql_options(handle, MYSQL_OPT_SSL_CA, authorities.c_str());
  }

  const std::string cause = session.log_in(address, deadline);
  if (deadline.stop.stop_requested()) return deadline.error();
  if (!cause.empty()) {
    const std::string place =
        address.socket.empty() ? fmt::format("{}:{}", address.host, address.port) : address.socket;
    return source_failure(
        fmt::format("MySQL at {}: {}", place, deadline.over() ? "it did not answer in time." : cause));
  }
  if (address.socket.empty()) probe_when_idle(mysql_get_socket(handle));
  return session;
}

// Only the non-blocking form shows us the socket before the login is over.
std::string MysqlSession::log_in(const MysqlAddress& address, const Deadline& deadline) {
  const Watchdog::Watch watched = watch(deadline);
  const bool by_tcp = address.socket.empty();
  const bool needs_tls = address.tls >= MysqlAddress::Tls::required;
  bool greeted = false;
  bool offers_tls = true;
  bool guarded = true;
  MYSQL* connected = nullptr;
  int waiting = mysql_real_connect_start(&connected, handle(), by_tcp ? address.host.c_str() : nullptr,
                                         address.user.c_str(), address.password.c_str(), address.database.c_str(),
                                         address.port, by_tcp ? nullptr : address.socket.c_str(), 0);
  while (waiting != 0) {
    const int socket = mysql_get_socket(handle());
    guarded = watchdog_->guard(socket);
    const short events = wait_for_socket(socket, (waiting & MYSQL_WAIT_WRITE) != 0 ? POLLOUT : POLLIN, deadline);
    if (needs_tls && !greeted && (events & POLLERR) == 0) {
      greeted = true;
      offers_tls = may_answer_greeting(socket, deadline);
    }
    if (events == 0 || !offers_tls) shut();
    waiting = mysql_real_connect_cont(&connected, handle(), waiting & (MYSQL_WAIT_READ | MYSQL_WAIT_WRITE));
  }
  if (!offers_tls || (connected && needs_tls && !mysql_get_ssl_cipher(handle())))
    return "ssl-mode needs TLS, and the server offers none.";
  if (!guarded || (connected && !watchdog_->guard(mysql_get_socket(handle())))) return "too many open files.";
  if (connected) return {};
  // The connector gives the cause of this one only as a number.
  if (by_tcp && mysql_errno(handle()) == CR_CONNECTION_ERROR)
    return "the connection was refused, or the host cannot be reached.";
  return fmt::format("{} (error {})", mysql_error(handle()), mysql_errno(handle()));
}

Status MysqlSession::command(const std::string& sql, const Deadline& deadline) {
  const Watchdog::Watch watched = watch(deadline);
  if (mysql_real_query(handle(), sql.data(), sql.size()) == 0) return Done{};
  return deadline.over() ? deadline.error() : source_failure(mysql_error(handle()));
}

std::optional<std::string> MysqlSession::value(const std::string& sql, const Deadline& deadline) {
  const Watchdog::Watch watched = watch(deadline);
  if (mysql_real_query(handle(), sql.data(), sql.size()) != 0) return std::nullopt;
  const std::unique_ptr<MYSQL_RES, Closer<mysql_free_result>> result(mysql_store_result(handle()));
  const char* const* row = result ? mysql_fetch_row(result.get()) : nullptr;
  if (!row || !*row) return std::nullopt;
  return *row;
}

}  // namespace querygate::mysql
