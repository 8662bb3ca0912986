#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace halation {

/// Hands items from one thread to another, and makes the first wait when it is too far ahead.
template <class Item>
class Conveyor {
 public:
  /// Closes its conveyor on leaving a scope, so that a stage that fails never leaves its neighbour waiting.
  class Closer {
   public:
    explicit Closer(Conveyor& conveyor) : conveyor_(conveyor) {}
    Closer(const Closer&) = delete;
    Closer& operator=(const Closer&) = delete;
    ~Closer() { conveyor_.close(); }

   private:
    Conveyor& conveyor_;
  };

  explicit Conveyor(std::size_t capacity) : capacity_(capacity) {}

  /// False once the conveyor is closed.
  bool push(Item item) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || items_.size() < capacity_; });
    if (closed_) return false;
    items_.push_back(std::move(item));
    changed_.notify_all();
    return true;
  }

  /// Empty once the conveyor is closed and drained.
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
