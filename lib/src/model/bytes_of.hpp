#pragma once

#include <string>

#include "model/bytes.hpp"

namespace statelens::detail {

/// What `write` puts into a ByteWriter.
template <class Write>
std::string bytes_of(Write write) {
  std::string bytes;
  ByteWriter out(bytes);
  write(out);
  return bytes;
}

}  // namespace statelens::detail
