#include <statelens/log/event_log.hpp>
#include <statelens/remote/server.hpp>
#include <statelens/statelens.hpp>
#include <statelens/trace/recording.hpp>

enum class Door { Closed, Open };

int main() {
  const statelens::EventLog log;
  const auto recording = statelens::Recording::start(statelens::default_live(), "parts.statelens");
  const auto server = statelens::Server::start(statelens::default_live(), "0");
  statelens::Tracked<Door> door{"Front door", Door::Closed};
  door = Door::Open;
  statelens::frame(1.0 / 60);
  return recording && server && (*recording)->close() ? 0 : 1;
}
