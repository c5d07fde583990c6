// A game that has taken on its player's locale, in which 4.5 is written 4,5.
#include <gmock/gmock.h>

#include <clocale>
#include <locale>
#include <sstream>

#include "statelens/statelens.hpp"
#include "statelens/trace/export.hpp"
#include "statelens/trace/tunables.hpp"
#include "support/world.hpp"
#include "trace/traces.hpp"

namespace statelens::testing {
namespace {

using ::testing::HasSubstr;

TEST(DecimalCommas, ChangeNeitherTunablesNorExports) {
  const Folder folder;
  World world;
  double speed = 1234.5;
  Probe runner{"Runner"};
  runner.tune("speed", &speed);
  world.frame();
  const auto texts = [&] {
    EXPECT_TRUE(save_tunables(world.live, folder / "saved.json"));
    std::vector<std::string> all{bytes_of(folder / "saved.json")};
    for (const auto format : {EventFormat::Text, EventFormat::JsonLines, EventFormat::Csv, EventFormat::Perfetto}) {
      std::ostringstream out;
      export_events(world.live.timeline(), format, out);
      all.push_back(out.str());
    }
    return all;
  };
  const std::vector<std::string> plain = texts();

  std::locale::global(std::locale("de_DE.UTF-8"));
  ASSERT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_EQ(texts(), plain);
  const auto load = [&](const std::string& number) {
    const std::string json = R"({"statelens_tunables": 1, "machines": {"Runner": {"speed": )" + number + "}}}";
    return load_tunables(world.live, folder.write("typed.json", json));
  };
  EXPECT_THAT(load("4,5").error().message, HasSubstr("line 1"));
  EXPECT_TRUE(load("4.5"));
  world.frame();
  EXPECT_EQ(speed, 4.5);
}

}  // namespace
}  // namespace statelens::testing
