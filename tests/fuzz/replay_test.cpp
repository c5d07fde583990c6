// Gives a fuzz target each input in the current folder. A target checks itself, and aborts on a fault.
#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace {

TEST(Fuzz, KeptInputsFindNoFault) {
  int inputs = 0;
  for (const auto& entry : std::filesystem::directory_iterator(".")) {
    std::cout << entry.path().filename().string() << '\n' << std::flush;
    std::ostringstream contents;
    contents << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    const std::string bytes = contents.str();
    EXPECT_EQ(LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()), 0);
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}

}  // namespace
