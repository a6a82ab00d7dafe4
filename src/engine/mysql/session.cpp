#include "engine/mysql/session.hpp"

#include <curl/curl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>

#include "engine/socket.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

using CurlText = std::unique_ptr<char, Closer<curl_free>>;

std::string unescaped(std::string_view text) {
  int size = 0;
  const CurlText decoded(curl_easy_unescape(nullptr, std::string(text).c_str(), 0, &size));
  return decoded ? std::string(decoded.get(), static_cast<std::size_t>(size)) : std::string();
}

}  // namespace

Result<MysqlAddress> MysqlAddress::parse(const std::string& url) {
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
                       .user = unescaped(part(CURLUPART_USER)),
                       .password = unescaped(part(CURLUPART_PASSWORD)),
                       .database = unescaped(part(CURLUPART_PATH).erase(0, 1))};
  std::erase_if(address.host, [](char c) { return c == '[' || c == ']'; });
  if (address.database.empty())
    return source_failure("The URL names no database: mysql://user:password@host/database.");

  std::optional<Tls> mode;
  const std::string options = part(CURLUPART_QUERY);
  for (const std::string_view option : split(options, '&')) {
    const std::string_view key = option.substr(0, option.find('='));
    const std::string value = unescaped(option.substr(std::min(option.size(), key.size() + 1)));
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
  const my_bool verify_name = address.tls == Tls::verify_identity ? 1 : 0;
  mysql_options(handle, MYSQL_OPT_NONBLOCK, nullptr);
  mysql_options(handle, MYSQL_OPT_LOCAL_INFILE, &no_local_files);
  mysql_options(handle, MYSQL_OPT_PROTOCOL, &protocol);
  mysql_options(handle, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  mysql_options(handle, MYSQL_OPT_SSL_ENFORCE, &encrypt);
  mysql_options(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verify_name);
  if (address.tls >= Tls::verify_ca && !address.ca_file.empty())
    mysql_options(handle, MYSQL_OPT_SSL_CA, address.ca_file.c_str());

  MYSQL* connected = nullptr;
  const int waiting =
      mysql_real_connect_start(&connected, handle, address.socket.empty() ? address.host.c_str() : nullptr,
                               address.user.c_str(), address.password.c_str(), address.database.c_str(), address.port,
                               address.socket.empty() ? nullptr : address.socket.c_str(), 0);
  session.finish(waiting, deadline, [&](int ready) { return mysql_real_connect_cont(&connected, handle, ready); });
  if (deadline.stop.stop_requested()) return deadline.error();
  const auto failure = [&](std::string_view cause) {
    return source_failure(fmt::format("MySQL at {}:{}: {}", address.host, address.port, cause));
  };
  if (!connected) return failure(deadline.over() ? "it did not answer in time." : mysql_error(handle));
  // The connector goes on without TLS where the server has none.
  if (address.tls >= Tls::required && !mysql_get_ssl_cipher(handle))
    return failure("ssl-mode needs TLS, and the server offers none.");
  return session;
}

Status MysqlSession::command(const std::string& sql, const Deadline& deadline) {
  int failed = 0;
  finish(mysql_real_query_start(&failed, handle(), sql.data(), sql.size()), deadline,
         [&](int ready) { return mysql_real_query_cont(&failed, handle(), ready); });
  if (failed == 0) return Done{};
  return deadline.over() ? deadline.error() : source_failure(mysql_error(handle()));
}

void MysqlSession::finish(int waiting, const Deadline& deadline, const std::function<int(int)>& resume) {
  while (waiting != 0) {
    const short events = (waiting & MYSQL_WAIT_WRITE) != 0 ? POLLOUT : POLLIN;
    if (wait_for_socket(mysql_get_socket(handle()), events, deadline) == 0) shut();
    waiting = resume(waiting & (MYSQL_WAIT_READ | MYSQL_WAIT_WRITE));
  }
}

void MysqlSession::shut() { shutdown(mysql_get_socket(handle()), SHUT_RDWR); }

}  // namespace querygate
