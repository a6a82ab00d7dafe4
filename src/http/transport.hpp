#pragma once

#include <chrono>
#include <memory>

#include "http/message.hpp"

// HTTP/1.1 and TLS. Each connection belongs to one of a few loops, which moves its bytes and waits for nothing else.
namespace querygate::http {

struct Tls;
Result<std::shared_ptr<Tls>> load_tls(const std::string& certificate_file, const std::string& key_file);

struct TransportSettings {
  std::size_t max_connections = 0;
  std::size_t max_body_bytes = 0;
  /// For a handshake, for a whole request from its first byte, and for a whole response or one part.
  std::chrono::milliseconds read_timeout{};
  std::chrono::milliseconds idle_timeout{};
  /// Null for plain HTTP.
  std::shared_ptr<Tls> tls;
};

struct TransportHooks {
  /// Asked anew for each request, so that a reload reaches open connections.
  std::function<TransportSettings()> settings;
  /// Runs in a loop, so it must not block. See `run_here`.
  std::function<void(Request, Respond)> handle;
  /// With more than one, both hooks must be thread-safe.
  std::size_t loops = 1;
};

class Listener {
 public:
  /// `address` is HOST:PORT. Port 0 takes a free one.
  static Result<std::unique_ptr<Listener>> open(const std::string& address);
  struct State;
  explicit Listener(std::unique_ptr<State> state);
  Listener(const Listener&) = delete;
  Listener(Listener&&) = delete;
  Listener& operator=(const Listener&) = delete;
  Listener& operator=(Listener&&) = delete;
  ~Listener();

  [[nodiscard]] bool is_loopback() const;
  /// HOST:PORT as it was bound.
  [[nodiscard]] std::string address() const;
  /// Safe on any thread.
  [[nodiscard]] std::size_t connections() const;

  /// Serves on this thread until a drain is complete.
  void run(TransportHooks hooks);
  /// Takes no more connections, and closes each once its request is answered. Safe on any thread.
  void drain();

 private:
  std::unique_ptr<State> state_;
};

bool is_ip_address(std::string_view host);

}  // namespace querygate::http
