#include "mcp/stdio.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <thread>

#include "mcp/cancellations.hpp"
#include "mcp/protocol.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

constexpr std::size_t max_line_bytes = std::size_t{4} << 20U;
constexpr std::size_t max_stdio_workers = 8;
/// Past this the reader waits, which holds back a client that writes faster than it is answered.
constexpr std::size_t max_waiting_lines = 256;

/// Splits standard input into lines. Of a line that is too long it keeps just enough to show that.
class LineReader {
 public:
  std::optional<std::string> next() {
    std::string line;
    while (!unread_.empty() || fill()) {
      const std::size_t end = std::min(unread_.find('\n'), unread_.size());
      if (line.size() <= max_line_bytes) line += unread_.substr(0, end);
      const bool complete = end < unread_.size();
      unread_.remove_prefix(complete ? end + 1 : end);
      if (complete) return line;
    }
    return line.empty() ? std::nullopt : std::optional(std::move(line));
  }

 private:
  bool fill() {
    ssize_t count = -1;
    while ((count = ::read(STDIN_FILENO, buffer_.data(), buffer_.size())) < 0 && errno == EINTR) continue;
    unread_ = std::string_view(buffer_.data(), count > 0 ? static_cast<std::size_t>(count) : 0);
    return count > 0;
  }

  std::array<char, 16384> buffer_{};
  std::string_view unread_;
};

class StdioSession {
 public:
  StdioSession(const Toolset& toolset, const Caller& caller, const RunOptions& options)
      : toolset_(&toolset), caller_(&caller), options_(&options) {}

  void run() {
    LineReader reader;
    while (const auto line = reader.next()) {
      if (deaf_) break;
      if (line->size() > max_line_bytes) {
        send(RpcError{RpcCode::invalid_request, fmt::format("A message may have {} bytes at most.", max_line_bytes)}
                 .reply_to({}));
      } else if (!trim(*line).empty()) {
        accept(McpDelivery::read(*line, context_));
      }
    }
    {
      const std::scoped_lock lock(mutex_);
      ended_ = true;
    }
    work_arrived_.notify_all();
    workers_.clear();
  }

 private:
  struct Line {
    McpDelivery delivery;
    /// One for each message.
    std::vector<std::stop_source> stops;
    std::list<Cancellations::Entry> entries;
  };

  void accept(McpDelivery delivery) {
    Line line{.delivery = std::move(delivery)};
    for (const McpMessage& message : line.delivery.messages) {
      const std::stop_source& stop = line.stops.emplace_back();
      if (message.is_tool_call()) line.entries.emplace_back(cancellations_, "", message.id, stop);
      if (const Json* id = message.cancels()) cancellations_.cancel("", *id);
      if (!message.fault && !message.is_stateless() && message.method == "initialize") {
        context_.session_revision = negotiate_revision(message);
      }
    }
    if (line.entries.empty()) {
      answer(std::move(line));
      return;
    }
    std::unique_lock lock(mutex_);
    work_taken_.wait(lock, [&] { return waiting_.size() < max_waiting_lines; });
    waiting_.push_back(std::move(line));
    if (idle_ < waiting_.size() && workers_.size() < max_stdio_workers) workers_.emplace_back([this] { work(); });
    lock.unlock();
    work_arrived_.notify_one();
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      ++idle_;
      work_arrived_.wait(lock, [&] { return ended_ || !waiting_.empty(); });
      --idle_;
      if (waiting_.empty()) return;
      Line line = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      work_taken_.notify_one();
      answer(std::move(line));
      lock.lock();
    }
  }

  void answer(Line line) {
    std::vector<std::string> replies;
    for (std::size_t index = 0; index < line.stops.size(); ++index) {
      const McpMessage& message = line.delivery.messages[index];
      if (!message.needs_reply()) continue;
      RunOptions options = *options_;
      options.stop = line.stops[index].get_token();
      McpReply reply = answer_mcp(message, *toolset_, *caller_, std::move(options));
      if (!line.stops[index].stop_requested()) replies.push_back(std::move(reply.text));
    }
    // The client may use an id again as soon as it has the reply.
    line.entries.clear();
    send(line.delivery.join_replies(std::move(replies)));
  }

  void send(std::string text) {
    if (text.empty()) return;
    text += '\n';
    // One `fwrite` holds the stream's lock, so replies never interleave.
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
    deaf_ = true;
    cancellations_.cancel_all();
  }

  const Toolset* toolset_;
  const Caller* caller_;
  const RunOptions* options_;
  McpContext context_;
  Cancellations cancellations_;
  /// Nobody reads the replies any more.
  std::atomic<bool> deaf_ = false;

  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable work_taken_;
  std::deque<Line> waiting_;
  std::size_t idle_ = 0;
  bool ended_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace

void serve_stdio(const Toolset& toolset, const Caller& caller, const RunOptions& options) {
  StdioSession(toolset, caller, options).run();
}

}  // namespace querygate
