#include "cli/interruption.hpp"

#include <pthread.h>

#include <cstdlib>

namespace querygate::cli {

Interruption::Interruption() {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGINT);
  sigaddset(&signals_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals_, &earlier_mask_);
  listener_ = std::thread([this] {
    int received = 0;
    while (sigwait(&signals_, &received) == 0 && !finished_) {
      if (!stop_.request_stop()) std::_Exit(128 + received);
    }
  });
}

Interruption::~Interruption() {
  finished_ = true;
  pthread_kill(listener_.native_handle(), SIGINT);
  listener_.join();
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

}  // namespace querygate::cli
