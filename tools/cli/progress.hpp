// Shows on standard error how far a long run has come.
#pragma once

#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>
#include <utility>

#include <unistd.h>

namespace opsem::cli {

/// On a terminal it is one line, which goes when the work ends. Elsewhere it is a line every five seconds.
class Progress {
 public:
  explicit Progress(std::string label) : label_(std::move(label)) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (is_on_screen_) std::cerr << "\r\033[K" << std::flush;
  }

  void operator()(std::uint64_t done, std::uint64_t total) {
    const auto pause = std::chrono::milliseconds(is_terminal_ ? 100 : 5000);
    if (Clock::now() - shown_at_ < pause && (is_on_screen_ || !is_terminal_)) return;
    shown_at_ = Clock::now();
    is_on_screen_ = is_terminal_;
    std::cerr << (is_terminal_ ? "\r" : "") << label_ << ": " << done << " of " << total
              << (is_terminal_ ? "\033[K" : "\n") << std::flush;
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  bool is_on_screen_ = false;
  Clock::time_point shown_at_ = Clock::now();
};

}  // namespace opsem::cli
