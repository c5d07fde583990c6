// Errors as values, for code that is built without exceptions.
#pragma once

#include <optional>
#include <string>
#include <utility>

namespace statelens {

/// A sentence for the user that names the cause.
struct Error {
  std::string message;
};

/// A `T`, or why there is none. Test it before reading it.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const noexcept { return value_.has_value(); }
  [[nodiscard]] const Error& error() const noexcept { return error_; }

  // NOLINTBEGIN(bugprone-unchecked-optional-access)
  T& operator*() & noexcept { return *value_; }
  const T& operator*() const& noexcept { return *value_; }
  T&& operator*() && noexcept { return *std::move(value_); }
  T* operator->() noexcept { return &*value_; }
  const T* operator->() const noexcept { return &*value_; }
  // NOLINTEND(bugprone-unchecked-optional-access)

 private:
  std::optional<T> value_;
  Error error_;
};

/// Success (`return {};`), or why not.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(Error error) : error_(std::move(error)), failed_(true) {}

  explicit operator bool() const noexcept { return !failed_; }
  [[nodiscard]] const Error& error() const noexcept { return error_; }

 private:
  Error error_;
  bool failed_ = false;
};

}  // namespace statelens
