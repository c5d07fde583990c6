// Each state with children is a layered drawing of its own. An edge that leaves it is cut at the border into legs, and
// the place where the inner leg reaches the border pins the outer one.
#include "graph/layout.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "graph/layers.hpp"
#include "graph/ranks.hpp"

namespace statelens::ui {
namespace {

using Index = std::uint32_t;
using Kind = Layers::Kind;

constexpr float padding = 0.5F;
/// An edge that would pass more columns than this ends in a tag.
constexpr int longest_span = 7;

/// An edge's part within one group.
struct Leg {
  Index group = 0;
  /// Children of the group; `no_node` is its border, before or after them all.
  Index low = no_node;
  Index high = no_node;
  /// The legs that go on inside those children.
  Index inside_low = no_node;
  Index inside_high = no_node;
  /// The edge, on the one leg that carries its label.
  Index edge = no_node;
  bool tagged = false;

  Index line = 0;
  Index label = 0;
  /// The border or the tag.
  Index end = 0;
};

struct Node {
  std::vector<Index> children;
  std::vector<Index> legs;
  Index parent = no_node;
  int depth = 0;
  Index sibling = 0;
  int rank = 0;
  /// Along and across the flow, as is everything until the end.
  Point size;
  /// Of its children's drawing, from its corner.
  Point inset;
  Point corner;
  Index item = 0;
  Layers layers;
};

/// The two children of one group that hold an edge's ends, or `no_node` for an end that is the group itself.
struct Span {
  Index group = 0;
  Index from = no_node;
  Index to = no_node;
};

class Builder {
 public:
  Builder(std::span<const LayoutNode> nodes, std::span<const LayoutEdge> edges, LayoutStyle style)
      : given_(nodes), edges_(edges), style_(style), root_(static_cast<Index>(nodes.size())), nodes_(root_ + 1) {}

  Layout build() {
    for (Index index = 0; index < root_; ++index) {
      Node& node = nodes_[index];
      node.parent = given_[index].parent == no_node ? root_ : given_[index].parent;
      node.depth = nodes_[node.parent].depth + 1;
      node.sibling = static_cast<Index>(nodes_[node.parent].children.size());
      node.size = turned(given_[index].size);
      nodes_[node.parent].children.push_back(index);
    }
    for (const LayoutEdge& edge : edges_) spans_.push_back(span_of(edge));
    rank();
    for (Index edge = 0; edge < edges_.size(); ++edge) cut(edge);
    for (Index index = root_; index-- > 0;) arrange(index);
    arrange(root_);
    return collect();
  }

 private:
  [[nodiscard]] Point turned(Point point) const { return style_.downward ? Point{point.y, point.x} : point; }
  [[nodiscard]] Box turned(const Box& box) const { return {turned(box.min), turned(box.max)}; }
  [[nodiscard]] bool is_parallel(Index group) const { return group != root_ && given_[group].parallel; }

  [[nodiscard]] Span span_of(const LayoutEdge& edge) const {
    if (edge.from == edge.to) return {nodes_[edge.from].parent, edge.from, edge.to};
    Span span;
    Index a = edge.from;
    Index b = edge.to;
    while (a != b) {
      if (nodes_[a].depth >= nodes_[b].depth) {
        span.from = std::exchange(a, nodes_[a].parent);
      } else {
        span.to = std::exchange(b, nodes_[b].parent);
      }
    }
    span.group = a;
    return span;
  }

  void rank() {
    std::vector<std::vector<Arc>> arcs(nodes_.size());
    for (const Span& span : spans_) {
      if (span.from == span.to || span.from == no_node || span.to == no_node) continue;
      arcs[span.group].push_back({nodes_[span.from].sibling, nodes_[span.to].sibling});
    }
    for (Index group = 0; group <= root_; ++group) {
      const std::vector<Index>& children = nodes_[group].children;
      if (is_parallel(group) && arcs[group].empty()) {
        for (const Index child : children) {
          nodes_[child].rank = style_.regions_in_line ? static_cast<int>(nodes_[child].sibling) : 0;
        }
        continue;
      }
      const auto initial =
          std::find_if(children.begin(), children.end(), [this](Index c) { return given_[c].initial; });
      const std::vector<int> ranks =
          rank_nodes(children.size(), arcs[group], initial == children.end() ? 0 : nodes_[*initial].sibling);
      for (const Index child : children) nodes_[child].rank = ranks[nodes_[child].sibling];
    }
  }

  Index add_leg(const Leg& leg) {
    legs_.push_back(leg);
    nodes_[leg.group].legs.push_back(static_cast<Index>(legs_.size() - 1));
    return nodes_[leg.group].legs.back();
  }

  /// The legs from `end` out to the border of `outer`, on the side after or before it. Returns the outermost.
  Index legs_out_of(Index end, Index outer, bool after) {
    Index inner = no_node;
    for (Index child = end; outer != no_node && child != outer; child = nodes_[child].parent) {
      Leg leg{.group = nodes_[child].parent};
      (after ? leg.low : leg.high) = child;
      (after ? leg.inside_low : leg.inside_high) = inner;
      inner = add_leg(leg);
    }
    return inner;
  }

  void cut(Index index) {
    const LayoutEdge& edge = edges_[index];
    const Span& span = spans_[index];
    const bool between = span.from != no_node && span.to != no_node;
    const int distance = between ? nodes_[span.to].rank - nodes_[span.from].rank : 0;
    Leg leg{.group = span.group, .low = span.from, .high = span.to, .edge = index};
    leg.tagged = std::abs(distance) > longest_span;
    const bool backwards = distance < 0 && !leg.tagged;
    if (backwards) std::swap(leg.low, leg.high);
    leg.inside_low = legs_out_of(backwards ? edge.to : edge.from, leg.low, true);
    if (!leg.tagged) leg.inside_high = legs_out_of(backwards ? edge.from : edge.to, leg.high, false);
    main_legs_.emplace_back(add_leg(leg), backwards);
  }

  /// Makes each child broad enough for the lines that meet it, and the regions of a parallel state alike.
  void size_children(Index group) {
    const Node& node = nodes_[group];
    std::vector<std::array<float, 2>> ports(node.children.size());
    for (const Index index : node.legs) {
      const Leg& leg = legs_[index];
      const bool loop = leg.low == leg.high;
      if (leg.low != no_node) ports[nodes_[leg.low].sibling][1] += port_spacing + (loop ? 2 * Layers::loop_radius : 0);
      if (leg.high != no_node && !loop && !leg.tagged) ports[nodes_[leg.high].sibling][0] += port_spacing;
    }
    Point largest;
    for (const Index index : node.children) {
      Node& child = nodes_[index];
      const auto& [before, after] = ports[child.sibling];
      grow(child, {0, std::max(before + (given_[index].initial ? port_spacing : 0), after) + 0.3F});
      largest = {std::max(largest.x, child.size.x), std::max(largest.y, child.size.y)};
    }
    if (!is_parallel(group)) return;
    for (const Index index : node.children) {
      grow(nodes_[index], style_.regions_in_line ? Point{0, largest.y} : Point{largest.x, 0});
    }
  }

  static void grow(Node& node, Point least) {
    node.inset.y += std::max(least.y - node.size.y, 0.0F) / 2;
    node.size = {std::max(node.size.x, least.x), std::max(node.size.y, least.y)};
  }

  [[nodiscard]] Layers::End end_at(Index child, Index inside) const {
    const Node& node = nodes_[child];
    if (inside == no_node) return {node.item};
    return {node.item, node.inset.y + node.layers.item(legs_[inside].end).at.y - node.size.y / 2};
  }

  void connect(Layers& layers, Leg& leg) {
    // States have even ranks from 2, labels odd ones, and the borders lie beyond them all.
    const int low_rank = leg.low == no_node ? 0 : 2 * nodes_[leg.low].rank + 2;
    int high_rank = leg.high == no_node ? INT32_MAX : 2 * nodes_[leg.high].rank + 2;
    const Point label = leg.edge == no_node ? Point{} : turned(edges_[leg.edge].label);
    if (leg.low == leg.high) {
      const Point size{label.x + Layers::loop_radius + 0.1F, std::max(label.y, 2 * Layers::loop_radius)};
      leg.label = layers.add({Kind::Loop, low_rank + 1, size, false, true});
      leg.line = layers.connect({nodes_[leg.low].item}, {leg.label});
      return;
    }
    if (leg.tagged) {
      high_rank = low_rank + 2;
      leg.end = layers.add({Kind::State, high_rank, turned(edges_[leg.edge].tag), false, true});
    } else if (leg.low == no_node || leg.high == no_node) {
      leg.end = layers.add({Kind::Point, leg.low == no_node ? low_rank : high_rank});
    }
    std::optional<Index> through;
    if (leg.edge != no_node) {
      int rank = (low_rank + (high_rank - low_rank) / 2 - 1) | 1;
      if (leg.low == no_node || leg.high == no_node) rank = leg.low == no_node ? high_rank - 1 : low_rank + 1;
      through = leg.label = layers.add({Kind::Label, rank, label, false, leg.tagged});
    }
    leg.line = layers.connect(
        leg.low == no_node ? Layers::End{leg.end} : end_at(leg.low, leg.inside_low),
        leg.high == no_node || leg.tagged ? Layers::End{leg.end} : end_at(leg.high, leg.inside_high), through);
  }

  void arrange(Index group) {
    Node& node = nodes_[group];
    if (node.children.empty()) return;
    size_children(group);
    for (const Index index : node.children) {
      Node& child = nodes_[index];
      const bool marked = given_[index].initial && !is_parallel(group) && node.children.size() > 1;
      child.item = node.layers.add({Kind::State, 2 * child.rank + 2, child.size, marked});
    }
    for (const Index leg : node.legs) connect(node.layers, legs_[leg]);
    node.layers.arrange(style_.downward ? 0.3F : 0.45F);

    const Point inner = node.layers.size();
    if (group == root_) {
      node.size = inner;
      return;
    }
    const Point heading = node.size;
    if (!style_.downward) {
      node.size = {std::max(inner.x + 2 * padding, heading.x), heading.y + inner.y + padding};
      node.inset = {(node.size.x - inner.x) / 2, heading.y};
      return;
    }
    // Lines that come in from above must pass beside the heading.
    node.inset = {heading.x, std::max(padding, (heading.y - inner.y) / 2)};
    for (const Index index : node.legs) {
      const Leg& leg = legs_[index];
      if (leg.low == no_node) node.inset.y = std::max(node.inset.y, heading.y - node.layers.item(leg.end).at.y);
    }
    node.size = {heading.x + inner.x + padding, std::max(node.inset.y + inner.y + padding, heading.y)};
  }

  [[nodiscard]] Point origin_of(Index group) const { return nodes_[group].corner + nodes_[group].inset; }

  void trace(Index index, std::vector<Point>& points) const {
    if (index == no_node) return;
    const Leg& leg = legs_[index];
    const Node& group = nodes_[leg.group];
    const Point origin = origin_of(leg.group);
    const auto add = [&points](Point point) {
      const std::size_t size = points.size();
      const auto level = [point](Point other) { return std::abs(other.y - point.y) < 0.005F; };
      if (size > 0 && level(points.back()) && std::abs(points.back().x - point.x) < 0.005F) return;
      if (size > 1 && level(points[size - 1]) && level(points[size - 2])) points.pop_back();
      points.push_back(point);
    };
    trace(leg.inside_low, points);
    const std::vector<Point> path = group.layers.path(leg.line);
    if (leg.low == no_node) add({group.corner.x, origin.y + path.front().y});
    for (const Point point : path) add(origin + point);
    if (leg.high == no_node) add({group.corner.x + group.size.x, origin.y + path.back().y});
    trace(leg.inside_high, points);
  }

  [[nodiscard]] Route route(Index edge) const {
    const auto [index, backwards] = main_legs_[edge];
    const Leg& leg = legs_[index];
    const Layers& layers = nodes_[leg.group].layers;
    const Point origin = origin_of(leg.group);
    Route route;
    trace(index, route.points);
    if (backwards) std::reverse(route.points.begin(), route.points.end());

    const Layers::Item& label = layers.item(leg.label);
    const Point size = turned(edges_[edge].label);
    route.label = turned(Box::around(origin + label.at + Point{(label.size.x - size.x) / 2, 0}, size));
    if (leg.tagged) route.tag = turned(Box::around(origin + layers.item(leg.end).at, layers.item(leg.end).size));
    route.bounds = route.label.joined(route.tag.value_or(route.label));
    for (Point& point : route.points) {
      point = turned(point);
      route.bounds = route.bounds.joined({point, point});
    }
    return route;
  }

  Layout collect() {
    Layout layout;
    layout.size = turned(nodes_[root_].size);
    for (Index index = 0; index < root_; ++index) {
      Node& node = nodes_[index];
      const Layers::Item& item = nodes_[node.parent].layers.item(node.item);
      const Point origin = origin_of(node.parent);
      node.corner = origin + item.at - node.size * 0.5F;
      layout.nodes.push_back(turned(Box{node.corner, node.corner + node.size}));
      if (!item.initial) continue;
      const Point tip{node.corner.x, origin.y + item.mark_y};
      layout.starts.push_back({turned(tip - Point{Layers::mark_length - 0.2F, 0}), turned(tip)});
    }
    for (Index edge = 0; edge < edges_.size(); ++edge) layout.edges.push_back(route(edge));
    return layout;
  }

  std::span<const LayoutNode> given_;
  std::span<const LayoutEdge> edges_;
  LayoutStyle style_;
  /// The last node, which holds those that have no parent.
  Index root_;
  std::vector<Node> nodes_;
  std::vector<Span> spans_;
  std::vector<Leg> legs_;
  /// For each edge, the leg with its label, and whether it runs against the flow.
  std::vector<std::pair<Index, bool>> main_legs_;
};

}  // namespace

Layout lay_out(std::span<const LayoutNode> nodes, std::span<const LayoutEdge> edges, LayoutStyle style) {
  return Builder(nodes, edges, style).build();
}

}  // namespace statelens::ui
