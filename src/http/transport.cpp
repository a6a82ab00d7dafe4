// Beast and Asio's sockets compile slowly, so all that needs them is in this file.
#include "http/transport.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <ctime>
#include <deque>
#include <tuple>
#include <unordered_set>

#include "http/loop.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::http {

namespace asio = boost::asio;
using boost::system::error_code;

struct Tls {
  asio::ssl::context context{asio::ssl::context::tls_server};
};

namespace transport {

namespace beast = boost::beast::http;
using std::chrono::milliseconds;
using tcp = asio::ip::tcp;

constexpr std::size_t max_header_bytes = 32'768;
constexpr std::size_t max_header_fields = 100;
/// Bodies are read before anyone is authenticated, so those above `small_body_bytes` share one budget.
constexpr std::size_t small_body_bytes = 16'384;
constexpr std::size_t body_budget_bytes = std::size_t{64} << 20U;
/// This many connections over the limit get a 503. Any more are closed without a response.
constexpr std::size_t excess_connections = 64;
constexpr milliseconds short_wait{100};
constexpr milliseconds linger_time{1000};

std::string_view http_date() {
  thread_local std::time_t second = 0;
  thread_local std::array<char, 32> text{};
  if (const std::time_t now = std::time(nullptr); now != std::exchange(second, now)) {
    std::tm parts{};
    static_cast<void>(std::strftime(text.data(), text.size(), "%a, %d %b %Y %H:%M:%S GMT", gmtime_r(&now, &parts)));
  }
  return text.data();
}

/// An empty chunk would end the body.
std::string chunk_of(std::string_view bytes) {
  return bytes.empty() ? "" : fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes);
}

std::string serialize(const Response& response, bool head_only, bool keep_alive) {
  if (response.part == Part::next) return chunk_of(response.body);
  if (response.part == Part::last) return "0\r\n\r\n";
  const std::string_view reason = beast::obsolete_reason(static_cast<beast::status>(response.status));
  std::string out;
  out.reserve(response.body.size() + 400);
  const auto field = [&](std::string_view name, std::string_view value) {
    out.append(name).append(": ").append(value).append("\r\n");
  };
  out.append("HTTP/1.1 ").append(std::to_string(response.status)).append(" ").append(reason).append("\r\n");
  field("Date", http_date());
  field("Connection", keep_alive ? "keep-alive" : "close");
  if (!response.content_type.empty()) field("Content-Type", response.content_type);
  if (response.part == Part::first) {
    field("Transfer-Encoding", "chunked");
  } else if (response.status != 204 && response.status != 304) {
    field("Content-Length", std::to_string(response.body.size()));
  }
  for (const auto& [name, value] : response.headers) {
    if (!contains(value, "\r") && !contains(value, "\n")) field(name, value);
  }
  out += "\r\n";
  if (!head_only) response.part == Part::first ? out += chunk_of(response.body) : out += response.body;
  return out;
}

class Session;

/// Every open session has a timer running, so the loop ends only when none is left.
struct SessionLoop : Loop {
  std::unordered_set<std::shared_ptr<Session>> sessions;
};

struct Server {
  /// The first also accepts.
  std::deque<SessionLoop> loops{1};
  tcp::acceptor acceptor{loops[0].io()};
  asio::steady_timer pause{loops[0].io()};
  tcp::endpoint bound;
  TransportHooks hooks;
  std::size_t accepted = 0;
  std::atomic<std::size_t> open = 0;
  std::atomic<std::size_t> body_bytes = 0;
  std::atomic<bool> draining = false;

  void accept();
  void adopt(tcp::socket socket);
  void drain();
};

/// One connection, which handles one request at a time.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(Server& server, SessionLoop& loop, tcp::socket socket, TransportSettings settings)
      : server_(&server), loop_(&loop), socket_(std::move(socket)), timer_(loop.io()), settings_(std::move(settings)) {}

  void start(bool excess) {
    excess_ = excess;
    error_code ignored;
    std::ignore = socket_.set_option(tcp::no_delay(true), ignored);
    enter(Phase::idle, excess || server_->draining ? linger_time : settings_.read_timeout);
    if (!settings_.tls) return read();
    tls_.emplace(socket_, settings_.tls->context);
    tls_->async_handshake(asio::ssl::stream_base::server,
                          [self = shared_from_this()](error_code error) { error ? self->close() : self->read(); });
  }

  /// A request that is already on its way still gets through.
  void drain() {
    if (phase_ == Phase::idle) enter(Phase::idle, short_wait * 2);
  }

 private:
  enum class Phase : std::uint8_t { idle, reading, handling, writing, lingering, closed };

  /// Phases change several times for each request, so the timer is moved only where it would fire too late.
  void enter(Phase phase, milliseconds limit) {
    phase_ = phase;
    phase_ends_ = asio::steady_timer::clock_type::now() + limit;
    if (!timer_set_ || phase_ends_ < timer_.expiry()) set_timer();
  }

  void set_timer() {
    timer_set_ = true;
    timer_.expires_at(phase_ends_);
    timer_.async_wait([self = shared_from_this(), turn = ++turn_](error_code error) {
      if (error || turn != self->turn_ || self->phase_ == Phase::closed) return;
      self->timer_set_ = false;
      asio::steady_timer::clock_type::now() < self->phase_ends_ ? self->set_timer() : self->time_up();
    });
  }

  void time_up() {
    if (phase_ == Phase::reading) return refuse(408, "request_timeout", "The request took too long to arrive.");
    if (phase_ != Phase::handling) return close();
    // Nothing is read while a request is being handled, so this is how a client that left is noticed.
    pollfd watch{.fd = socket_.native_handle(), .events = POLLRDHUP, .revents = 0};
    if (::poll(&watch, 1, 0) > 0) stop_.request_stop();
    enter(Phase::handling, short_wait);
  }

  void read() {
    if (std::exchange(reading_, true)) return;
    auto done = [self = shared_from_this()](error_code error, std::size_t count) { self->received(error, count); };
    tls_ ? tls_->async_read_some(asio::buffer(chunk_), std::move(done))
         : socket_.async_read_some(asio::buffer(chunk_), std::move(done));
  }

  void received(error_code error, std::size_t count) {
    reading_ = false;
    if (phase_ == Phase::handling || phase_ == Phase::writing) return;
    if (error || phase_ == Phase::closed) return close();
    if (phase_ == Phase::lingering) return read();
    input_.append(chunk_.data(), count);
    parse();
  }

  void parse() {
    if (phase_ == Phase::idle) {
      input_.erase(0, input_.find_first_not_of("\r\n"));
      if (input_.empty()) return read();
      begin_request();
    }
    while (!parser_->is_done()) {
      const bool had_head = parser_->is_header_done();
      error_code error = beast::error::need_more;
      if (!input_.empty()) input_.erase(0, parser_->put(asio::buffer(input_), error));
      if (error == beast::error::need_more && input_.size() <= max_header_bytes) {
        if (phase_ == Phase::idle) enter(Phase::reading, settings_.read_timeout);
        return read();
      }
      if (error) return refuse(error);
      if (!had_head && parser_->is_header_done() && !take_head()) return;
    }
    request_.body = std::move(parser_->get().body());
    keep_alive_ = parser_->keep_alive();
    hand_over();
  }

  void begin_request() {
    settings_ = server_->hooks.settings();
    request_ = {.secure = tls_.has_value()};
    parser_.emplace();
    parser_->header_limit(max_header_bytes);
    parser_->body_limit(settings_.max_body_bytes);
  }

  /// False when parsing must not go on yet.
  bool take_head() {
    const auto& head = parser_->get();
    request_.method = head.method_string();
    request_.target = head.target();
    request_.takes_chunks = head.version() >= 11;
    std::size_t fields = 0;
    for (const auto& field : head) {
      if (++fields > max_header_fields) break;
      std::string name = lower(field.name_string());
      // Beast keeps fields of one name together.
      if (request_.headers.empty() || request_.headers.back().first != name) {
        request_.headers.emplace_back(std::move(name), field.value());
      } else {
        request_.headers.back().second.append(", ").append(field.value());
      }
    }
    const auto length = parser_->is_done() ? 0 : parser_->content_length().value_or(settings_.max_body_bytes);
    reserved_ = length > small_body_bytes ? length : 0;
    server_->body_bytes += reserved_;
    if (fields > max_header_fields) {
      refuse(beast::error::header_limit);
    } else if (const auto coding = request_.find_header("transfer-encoding"); coding && lower(*coding) != "chunked") {
      refuse(beast::error::bad_transfer_encoding);
    } else if (excess_ || (reserved_ > 0 && server_->body_bytes > body_budget_bytes)) {
      refuse(503, "unavailable", "The server is at capacity. Try again shortly.");
    } else if (length > 0 && input_.empty() && same_ignoring_case(request_.header("expect"), "100-continue")) {
      enter(Phase::writing, settings_.read_timeout);
      write("HTTP/1.1 100 Continue\r\n\r\n", &Session::read_body);
    } else {
      return true;
    }
    return false;
  }

  void read_body() {
    enter(Phase::reading, settings_.read_timeout);
    read();
  }

  void refuse(error_code error) {
    if (error == beast::error::body_limit) {
      refuse(413, "body_too_large", fmt::format("A body may have {} bytes at most.", settings_.max_body_bytes));
    } else if (error == beast::error::header_limit || error == beast::error::need_more) {
      refuse(431, "headers_too_large",
             fmt::format("A request may have {} headers of {} bytes in all.", max_header_fields, max_header_bytes));
    } else {
      refuse(400, "bad_request", fmt::format("Not valid HTTP: {}.", error.message()));
    }
  }

  void refuse(int status, std::string_view code, std::string message) {
    request_.fault = {status, code, std::move(message)};
    keep_alive_ = false;
    hand_over();
  }

  void hand_over() {
    server_->body_bytes -= std::exchange(reserved_, 0);
    parser_.reset();
    stop_ = request_.stop;
    head_only_ = request_.method == "HEAD";
    enter(Phase::handling, short_wait);
    // The server keeps the session until the response comes, so no other thread ever owns one.
    server_->hooks.handle(std::move(request_), [io = &loop_->io(), weak = weak_from_this()](Response response) {
      asio::post(*io, [weak, response = std::move(response)] {
        if (const auto self = weak.lock()) self->respond(response);
      });
    });
  }

  void respond(const Response& response) {
    if (response.part == Part::broken_off || phase_ == Phase::closed) return close();
    keep_alive_ = keep_alive_ && !server_->draining;
    enter(Phase::writing, settings_.read_timeout);
    receipt_ = response.receipt;
    auto then = keep_alive_ ? &Session::await_request : &Session::linger;
    if (response.part == Part::first || response.part == Part::next) then = &Session::await_part;
    write(serialize(response, head_only_, keep_alive_), then);
  }

  void await_part() {
    enter(Phase::handling, short_wait);
    receipt_.reset();
  }

  void write(std::string bytes, void (Session::*then)()) {
    output_ = std::move(bytes);
    auto done = [self = shared_from_this(), then](error_code error, std::size_t) {
      std::string().swap(self->output_);
      error || self->phase_ == Phase::closed ? self->close() : ((*self).*then)();
    };
    tls_ ? asio::async_write(*tls_, asio::buffer(output_), std::move(done))
         : asio::async_write(socket_, asio::buffer(output_), std::move(done));
  }

  void await_request() {
    if (input_.capacity() > chunk_.size()) input_.shrink_to_fit();
    enter(Phase::idle, server_->draining ? short_wait * 2 : settings_.idle_timeout);
    parse();
  }

  /// Closing with input unread would reset the connection, and the client could lose the response.
  void linger() {
    error_code ignored;
    std::ignore = socket_.shutdown(tcp::socket::shutdown_send, ignored);
    enter(Phase::lingering, linger_time);
    read();
  }

  void close() {
    if (std::exchange(phase_, Phase::closed) == Phase::closed) return;
    server_->body_bytes -= std::exchange(reserved_, 0);
    error_code ignored;
    std::ignore = socket_.close(ignored);
    timer_.cancel();
    stop_.request_stop();
    receipt_.reset();
    loop_->sessions.erase(shared_from_this());
    --server_->open;
  }

  Server* server_;
  SessionLoop* loop_;
  tcp::socket socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;
  asio::steady_timer timer_;
  TransportSettings settings_;
  Phase phase_ = Phase::idle;
  /// Tells the current timer from one that fired just before it was replaced.
  std::uint64_t turn_ = 0;
  asio::steady_timer::time_point phase_ends_;
  bool timer_set_ = false;
  std::array<char, 4096> chunk_{};
  std::string input_;
  std::string output_;
  std::optional<beast::request_parser<beast::string_body>> parser_;
  Request request_;
  std::stop_source stop_{std::nostopstate};
  std::shared_ptr<void> receipt_;
  std::size_t reserved_ = 0;
  bool excess_ = false;
  bool reading_ = false;
  bool keep_alive_ = false;
  bool head_only_ = false;
};

void Server::accept() {
  acceptor.async_accept([this](error_code error, tcp::socket socket) {
    if (!error) adopt(std::move(socket));
    if (draining) return;
    if (!error) return accept();
    // Out of descriptors, most likely. The clients wait in the backlog.
    pause.expires_after(short_wait);
    pause.async_wait([this](error_code) { accept(); });
  });
}

void Server::adopt(tcp::socket socket) {
  TransportSettings settings = hooks.settings();
  if (open >= settings.max_connections + excess_connections) return;
  const bool excess = open++ >= settings.max_connections;
  SessionLoop& loop = loops[accepted++ % loops.size()];
  asio::post(loop.io(), [=, this, &loop, socket = std::move(socket), settings = std::move(settings)]() mutable {
    error_code error;
    tcp::socket own(loop.io());
    const int descriptor = socket.release(error);
    if (!error) std::ignore = own.assign(bound.protocol(), descriptor, error);
    if (error) {
      ::close(descriptor);
      --open;
      return;
    }
    const auto session = std::make_shared<Session>(*this, loop, std::move(own), std::move(settings));
    loop.sessions.insert(session);
    session->start(excess);
  });
}

void Server::drain() {
  if (draining.exchange(true)) return;
  // Clients in the backlog believe that they are connected.
  error_code error;
  std::ignore = acceptor.non_blocking(true, error);
  for (int taken = 0; !error && taken < SOMAXCONN; ++taken) {
    tcp::socket socket(loops[0].io());
    std::ignore = acceptor.accept(socket, error);
    if (!error) adopt(std::move(socket));
  }
  std::ignore = acceptor.close(error);
  // After an accept that was already complete.
  asio::post(loops[0].io(), [this] {
    for (SessionLoop& loop : loops) {
      asio::post(loop.io(), [&loop] {
        for (const auto& session : loop.sessions) session->drain();
        loop.finish();
      });
    }
  });
}

}  // namespace transport

struct Listener::State : transport::Server {};

Result<std::shared_ptr<Tls>> load_tls(const std::string& certificate_file, const std::string& key_file) {
  auto tls = std::make_shared<Tls>();
  SSL_CTX_set_min_proto_version(tls->context.native_handle(), TLS1_2_VERSION);
  // Without this, OpenSSL would ask the terminal for the passphrase of an encrypted key.
  tls->context.set_password_callback([](std::size_t, asio::ssl::context::password_purpose) { return std::string(); });
  error_code error;
  const auto unusable = [&](const std::string& file) {
    return Error{.failure = Failure::invalid_policy,
                 .message = fmt::format("server.tls: cannot use {}: {}.", file, error.message())};
  };
  if (tls->context.use_certificate_chain_file(certificate_file, error); error) return unusable(certificate_file);
  if (tls->context.use_private_key_file(key_file, asio::ssl::context::pem, error); error) return unusable(key_file);
  if (SSL_CTX_check_private_key(tls->context.native_handle()) != 1) {
    return Error{.failure = Failure::invalid_policy, .message = "server.tls: the key is not the certificate's."};
  }
  return tls;
}

Result<std::unique_ptr<Listener>> Listener::open(const std::string& address) {
  const auto cannot = [&](std::string_view cause) {
    return Error{.failure = Failure::invalid_usage,
                 .message = fmt::format("Cannot listen on {}: {}.", quote(address), cause)};
  };
  const std::size_t colon = address.rfind(':');
  const auto port = colon == std::string::npos ? std::nullopt : parse_integer(address.substr(colon + 1));
  if (!port || *port < 0 || *port > 65'535 || colon == 0) return cannot("expected HOST:PORT, such as 127.0.0.1:8080");
  std::string host = address.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  auto state = std::make_unique<State>();
  try {
    asio::ip::tcp::resolver resolver(state->loops[0].io());
    const auto found = resolver.resolve(host, std::to_string(*port), asio::ip::tcp::resolver::numeric_service);
    state->acceptor = asio::ip::tcp::acceptor(state->loops[0].io(), found.begin()->endpoint());
    state->bound = state->acceptor.local_endpoint();
  } catch (const boost::system::system_error& error) {
    return cannot(error.code().message());
  }
  return std::make_unique<Listener>(std::move(state));
}

Listener::Listener(std::unique_ptr<State> state) : state_(std::move(state)) {}
Listener::~Listener() = default;

bool Listener::is_loopback() const { return state_->bound.address().is_loopback(); }

std::string Listener::address() const {
  const auto ip = state_->bound.address();
  return fmt::format("{}:{}", ip.is_v6() ? "[" + ip.to_string() + "]" : ip.to_string(), state_->bound.port());
}

std::size_t Listener::connections() const { return state_->open; }

void Listener::run(TransportHooks hooks) {
  state_->hooks = std::move(hooks);
  state_->accept();
  std::vector<std::jthread> threads;
  while (state_->loops.size() < state_->hooks.loops)
    threads.emplace_back([&loop = state_->loops.emplace_back()] { loop.run(); });
  state_->loops[0].run();
}

void Listener::drain() {
  asio::post(state_->loops[0].io(), [state = state_.get()] { state->drain(); });
}

bool is_ip_address(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  error_code error;
  asio::ip::make_address(std::string(host), error);
  return !error && !contains(host, "%");
}

}  // namespace querygate::http
