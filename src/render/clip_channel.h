#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace halation {

/// Hands items from one thread to another, and makes the first wait when it is too far ahead.
template <class Item>
class Channel {
 public:
  /// Closes its channel on leaving a scope, so that a stage that fails never leaves its neighbour waiting.
  class Closer {
   public:
    explicit Closer(Channel& channel) : channel_(channel) {}
    Closer(const Closer&) = delete;
    Closer& operator=(const Closer&) = delete;
    ~Closer() { channel_.close(); }

   private:
    Channel& channel_;
  };

  explicit Channel(std::size_t capacity) : capacity_(capacity) {}

  /// False once the channel is closed.
  bool push(Item item) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || items_.size() < capacity_; });
    if (closed_) return false;
    items_.push_back(std::move(item));
    changed_.notify_all();
    return true;
  }

  /// Empty once the channel is closed and drained.
  std::optional<Item> pop() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || !items_.empty(); });
    if (items_.empty()) return std::nullopt;
    std::optional<Item> item(std::move(items_.front()));
    items_.pop_front();
    changed_.notify_all();
    return item;
  }

  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> items_;
  bool closed_ = false;
};

}  // namespace halation
