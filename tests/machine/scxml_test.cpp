// Random charts and random inputs, against scxml_model.hpp. A failure prints its seed.
#include <cstdlib>
#include <random>

#include "machine/rig.hpp"
#include "machine/scxml_model.hpp"
#include "support/leaf_names.hpp"

namespace statelens::testing {
namespace {

using scxml::Document;
using scxml::Kind;
using scxml::name;
using scxml::none;
using scxml::root;

/// The same on every platform, unlike the standard distributions.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int below(int bound) { return static_cast<int>(engine_() % static_cast<unsigned>(bound)); }
  bool one_in(int odds) { return below(odds) == 0; }
  std::string event() { return std::string(1, static_cast<char>('a' + below(4))); }

 private:
  std::mt19937 engine_;
};

void add_children(Document& doc, Dice& dice, int parent, int depth_left, bool regions) {
  const bool parallel = doc[parent].kind == Kind::Parallel;
  const int children = 2 + dice.below(2);
  const int initial = dice.below(children);
  for (int i = 0; i < children; ++i) {
    const int state = doc.size();
    const bool nests = depth_left > 0 && (parallel ? !dice.one_in(5) : dice.one_in(2));
    Kind kind = regions && nests && dice.one_in(parallel ? 6 : 2) ? Kind::Parallel : Kind::State;
    if (!nests && !parallel && i != initial && dice.one_in(parent == root ? 12 : 3)) kind = Kind::Final;
    doc.states.push_back({parent, kind, none, dice.one_in(5) ? dice.event() : "", dice.one_in(8) ? dice.event() : ""});
    if (!parallel && i == initial) doc.states[static_cast<std::size_t>(parent)].initial = state;
    if (!nests) continue;
    add_children(doc, dice, state, depth_left - 1, regions);
    if (dice.one_in(2)) doc.states.push_back({state, dice.one_in(2) ? Kind::Shallow : Kind::Deep});
  }
}

Document random_document(Dice& dice) {
  Document doc{{{}}, {}};
  const bool regions = !dice.one_in(3);
  add_children(doc, dice, root, dice.below(4), regions);
  for (int i = 0; i < 3 * doc.size(); ++i) {
    scxml::Transition transition{dice.below(doc.size()), 1 + dice.below(doc.size() - 1), dice.event()};
    const int source = transition.source;
    if (doc.is_history(source) || doc[source].kind == Kind::Final) continue;
    if (source != root && dice.one_in(2)) {
      const std::vector<int> siblings = doc.children(doc[source].parent);
      transition.target = siblings[static_cast<std::size_t>(dice.below(static_cast<int>(siblings.size())))];
    }
    if (dice.one_in(3)) transition.guard = dice.below(3);
    if (transition.guard != none && dice.one_in(3)) {
      transition.event.clear();
    } else if (dice.one_in(6)) {
      transition.target = none;
    } else if (source != root && !doc.children(source).empty() && dice.one_in(3)) {
      // Only to a state that starts afresh, so that finishing cannot go round for ever.
      if (doc.is_history(transition.target) || doc[transition.target].kind == Kind::Final) continue;
      transition.event = "done." + name(source);
    }
    transition.reentrant = source == root && dice.one_in(2);
    transition.local = source != root && transition.target != none && doc[source].kind == Kind::State &&
                       doc.is_descendant(transition.target, source) && dice.one_in(2);
    doc.transitions.push_back(transition);
  }
  return doc;
}

struct Player {
  void raise(const std::string& event) {
    if (!event.empty() && raises_left-- > 0) machine->send(event);
  }

  std::vector<std::string> log;
  unsigned flags = 0;
  int raises_left = 0;
  std::unique_ptr<Machine<Player>> machine;
};

Chart<Player> chart_of(const Document& doc) {
  ChartBuilder<Player> chart{"Random"};
  chart.allow_requests();
  std::map<int, StateBuilder<Player, void>> states{{root, chart.from_any()}};
  for (int id = 1; id < doc.size(); ++id) {
    const scxml::State& state = doc[id];
    auto parent = states.at(state.parent);
    if (state.kind == Kind::Shallow) parent.history(name(id));
    if (state.kind == Kind::Deep) parent.deep_history(name(id));
    if (doc.is_history(id)) continue;
    auto built = states.emplace(id, parent.state(name(id))).first->second;
    if (state.kind == Kind::Parallel) built.parallel();
    if (state.kind == Kind::Final) built.final();
    if (state.initial != none) built.initial(name(state.initial));
    const auto acts = [id](const char* what, const std::string& event) {
      return [line = what + name(id), event](Player& player) {
        player.log.push_back(line);
        player.raise(event);
      };
    };
    built.on_enter(acts("Enter ", state.on_entry)).on_exit(acts("Exit ", state.on_exit));
  }
  chart.initial(name(doc[root].initial));

  int index = 0;
  for (const scxml::Transition& transition : doc.transitions) {
    auto source = states.at(transition.source);
    const std::string target = name(transition.target);
    const Condition<Player> guard{"bit " + std::to_string(transition.guard),
                                  [bit = transition.guard](Player& player) { return (player.flags >> bit & 1U) != 0; }};
    const auto action = [line = "action " + std::to_string(index++)](Player& player) { player.log.push_back(line); };
    auto built = transition.target == none               ? source.handle(transition.event, action)
                 : transition.event.empty()              ? source.when(guard, target).action(action)
                 : transition.event.starts_with("done.") ? source.on_done(target).action(action)
                                                         : source.on(transition.event, target).action(action);
    if (transition.guard != none && !transition.event.empty()) built.guard(guard);
    if (transition.local) built.local();
    if (transition.reentrant) built.reentrant();
  }
  return chart.build();
}

void play(unsigned seed) {
  Dice dice(seed);
  const Document doc = random_document(dice);
  const Chart<Player> chart = chart_of(doc);
  ASSERT_TRUE(chart) << chart.error().message;

  World world;
  scxml::Interpreter model(doc);
  Player player;
  player.machine = std::make_unique<Machine<Player>>(chart, player);
  player.machine->start();
  model.start();

  for (int step = 0; step < 60; ++step) {
    ASSERT_EQ(player.log, model.log) << "before step " << step;
    for (int state = 1; state < doc.size(); ++state) {
      ASSERT_EQ(player.machine->is_in(name(state)), model.configuration.contains(state)) << name(state);
    }
    std::erase_if(model.log, [](const std::string& line) { return line.starts_with("action"); });
    std::vector<std::string> recorded = leaf_names(world.new_lines());
    std::erase_if(recorded, [](const std::string& line) { return !line.starts_with("En") && !line.starts_with("Ex"); });
    for (std::string& line : recorded) line = line.substr(0, line.find(" (forced)"));
    ASSERT_EQ(recorded, model.log) << "before step " << step;

    player.log.clear();
    model.log.clear();
    player.flags = model.flags = static_cast<unsigned>(dice.below(8));
    player.raises_left = model.raises_left = 5;
    const int state = 1 + dice.below(doc.size() - 1);
    const MachineId id = player.machine->id();
    const int move = dice.below(16);
    if (move < 9) {
      const std::string event = dice.event();
      player.machine->send(event);
      model.send(event);
    } else if (move < 11) {
      player.machine->update(1);
      model.tick();
    } else if (model.held != none) {
      ASSERT_TRUE(world.apply({.kind = CommandKind::Release, .machine = id}).applied);
      model.held = none;
    } else if (move < 13 && !doc.is_history(state)) {
      ASSERT_TRUE(world.force(id, name(state)).applied);
      model.jump(state);
    } else if (move < 14) {
      player.machine->request(name(state));
      if (!model.configuration.contains(state)) model.jump(state);
    } else if (move < 15 && !doc.is_history(state)) {
      ASSERT_TRUE(world.hold(id, name(state)).applied);
      model.held = state;
      if (!model.configuration.contains(state)) model.jump(state);
    } else {
      const Configuration saved = player.machine->save();
      player.machine = std::make_unique<Machine<Player>>(chart, player);
      ASSERT_TRUE(player.machine->restore(saved));
      world.new_lines();
    }
  }
}

TEST(Scxml, RandomChartsBehaveAsTheModelDoes) {
  const char* wanted = std::getenv("STATELENS_SCXML_SEEDS");
  const auto seeds = static_cast<unsigned>(wanted != nullptr ? std::strtoul(wanted, nullptr, 10) : 100);
  for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    play(seed);
  }
}

}  // namespace
}  // namespace statelens::testing
