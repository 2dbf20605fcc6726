#include "nccl/exchange.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "library/text.hpp"
#include "library/wire.hpp"
#include "nccl/algorithms.hpp"

namespace manygpu::nccl {
namespace {

using sim::text;

struct Heading {
  int rank = 0;
  Terms terms;
  bool is_sound = true;  // If not, a run without checks goes on, with no data.
  double has_left = 0;
};

std::string amount(const Terms& terms) { return text(terms.count, " of ", name_of(terms.type)); }

// Null if they agree.
const char* difference(const Terms& one, const Terms& other) {
  if (one.is_collective() && one.kind != other.kind) return "which call comes next";
  if (one.type != other.type) return "the type";
  if (one.count != other.count) return "the count";
  if (one.op != other.op) return "the operation";
  return one.is_collective() && one.other != other.other ? "the root" : nullptr;
}

std::string details(int rank, const Terms& terms) {
  return text("rank ", rank, ", ", amount(terms),
              terms.reduces() ? text(", ", name_of(terms.op)) : "",
              terms.is_from_root() || terms.is_to_root() ? text(", root ", terms.other) : "");
}

}  // namespace

std::string_view Exchange::Delivery::data() const {
  return std::string_view(body).substr(sizeof(Heading));
}

Exchange::Exchange(Call call)
    : call_(std::move(call)),
      name_(call_.next_name(call_.comm->runs)),
      partners_(call_.terms.is_collective() ? call_.comm->size() : 1),
      is_sound_(call_.has_sound_buffers) {
  std::iota(partners_.begin(), partners_.end(),
            call_.terms.is_collective() ? 0 : call_.terms.other);
}

// A rank may send to itself, so the two ends of a message go by their roles.
std::string Exchange::box_of(int rank, bool own) const {
  if (call_.terms.is_collective())
    return text(name_, in_second_half_ ? " again" : "", " for ", rank);
  return text(name_, (call_.terms.kind == Kind::send) == own ? " ready" : " data");
}

void Exchange::post(int rank, const sim::Moment& moment, std::string_view data,
                    double has_left) const {
  sim::Writer letter;
  letter.put(Heading{call_.comm->rank, call_.terms, is_sound_, has_left}).bytes += data;
  sim::post(call_.comm->members[rank].process, box_of(rank, /*own=*/false), moment,
            std::move(letter.bytes));
}

std::string_view Exchange::read_input(sim::Turn& turn, std::string& scaled) {
  const auto read = [&](const sim::Span& span) {
    is_sound_ = is_sound_ && turn.read(span, call_.made);
    return std::string_view(static_cast<const char*>(span.start), is_sound_ ? span.bytes : 0);
  };
  const std::string_view input = read(call_.source());
  if (!call_.factor || input.empty()) return input;
  const Factor& factor = *call_.factor;
  const std::string_view value = factor.on_gpu.bytes > 0 ? read(factor.on_gpu) : factor.value;
  if (is_sound_) scaled = scale(input, factor.type, value);
  return scaled;
}

std::string_view Exchange::share_for(int rank, std::string_view all) const {
  const Terms& terms = call_.terms;
  if (all.empty() || !call_.flows(call_.comm->rank, rank)) return {};
  if (terms.sends_blocks()) return all.substr(rank * terms.block_bytes(), terms.block_bytes());
  if (terms.kind != Kind::all_reduce) return all;
  const auto start_of = [&](int part) {
    return terms.count * part / call_.comm->size() * size_of(terms.type);
  };
  return all.substr(start_of(rank), start_of(rank + 1) - start_of(rank));
}

void Exchange::begin(sim::Turn& turn) {
  std::string scaled;
  const std::string_view input = read_input(turn, scaled);
  began_ = turn.moment(call_.made);
  const int own_rank = call_.comm->rank;
  // Each rank starts with its next neighbor, so that not all send to the same one first.
  for (std::size_t turns = 0; turns < partners_.size(); ++turns) {
    const int rank = partners_[(own_rank + 1 + turns) % partners_.size()];
    double has_left = 0;
    if (goes_as_messages() && call_.terms.kind != Kind::receive && call_.flows(own_rank, rank)) {
      has_left = sim::book_sending(location_of(own_rank), location_of(rank),
                                   weight_of_message(rank), sim::time_of(began_));
      all_sent_at_ = std::max(all_sent_at_, has_left);
    }
    post(rank, began_, share_for(rank, input), has_left);
  }
}

bool Exchange::agrees_with(int rank, const Terms& theirs, const sim::Moment& their_call) const {
  const Terms& own = call_.terms;
  const char* about = difference(own, theirs);
  if (about == nullptr) return true;
  const int own_rank = call_.comm->rank;
  std::vector<sim::Blame> sides{{"calls", began_, details(own_rank, own)},
                                {"calls", their_call, details(rank, theirs)}};
  if (!own.is_collective()) {
    if (own.kind == Kind::receive) std::swap(sides.front(), sides.back());
    sim::report_between("message-mismatch", text("ncclSend and its ncclRecv disagree on ", about),
                        "Both take the same count and type. NCCL has no tags: the sends to a rank "
                        "are matched with its receives in the order of the calls.",
                        sides);
    return false;
  }
  if (rank < own_rank) std::swap(sides.front(), sides.back());
  sim::report_between("collective-mismatch",
                      text("ranks ", std::min(rank, own_rank), " and ", std::max(rank, own_rank),
                           " of a communicator disagree on ", about),
                      "All ranks make the same collective calls in the same order, with the same "
                      "count, type, operation and root. Otherwise NCCL hangs, or gives wrong data.",
                      sides);
  return false;
}

void Exchange::take_letters(sim::Turn& turn) {
  const int own_rank = call_.comm->rank;
  const std::string box = box_of(own_rank, /*own=*/true);
  while (!sim::letters_in(box).empty()) {
    sim::Letter letter = sim::take_letter(box);
    const auto heading = sim::Reader(letter.body).get<Heading>();
    is_sound_ =
        agrees_with(heading.rank, heading.terms, letter.sent) && heading.is_sound && is_sound_;
    if (call_.terms.kind != Kind::send && call_.flows(heading.rank, own_rank)) {
      turn.follow(letter.sent);
      has_left_[heading.rank] = heading.has_left;
    }
    all_present_at_ = std::max({all_present_at_, sim::time_of(letter.sent), sim::time_of(began_)});
    delivered_[heading.rank] = {std::move(letter.body)};
  }
}

std::string Exchange::result() const {
  if (!is_sound_ || call_.target().bytes == 0) return {};
  std::vector<std::string_view> shares;
  shares.reserve(delivered_.size());
  for (const auto& [rank, delivery] : delivered_) shares.push_back(delivery.data());
  if (call_.terms.reduces() && !in_second_half_)
    return reduce(shares, call_.terms.type, call_.terms.op);
  std::string joined;
  for (const std::string_view share : shares) joined += share;
  return joined;
}

bool Exchange::step(sim::Turn& turn) {
  while (!is_over_) {
    take_letters(turn);
    if (delivered_.size() < partners_.size()) return false;
    const std::string data = result();
    delivered_.clear();
    if (call_.terms.kind == Kind::all_reduce && !std::exchange(in_second_half_, true)) {
      for (const int rank : partners_) post(rank, began_, data);
      continue;
    }
    if (is_sound_ && turn.write(call_.target(), call_.made))
      data.copy(static_cast<char*>(call_.to), data.size());
    is_over_ = true;
  }
  return true;
}

sim::Waiting Exchange::waiting(bool is_in_a_group) const {
  std::vector<int> absent;
  std::copy_if(partners_.begin(), partners_.end(), std::back_inserter(absent),
               [this](int rank) { return delivered_.count(rank) == 0; });
  const Kind kind = call_.terms.kind;
  const char* advice =
      "An NCCL collective waits for all ranks. Queue it on all of them before a host waits for "
      "any, and keep the same order everywhere among the calls on several communicators, and those "
      "of MPI.";
  if (!call_.terms.is_collective()) {
    advice = is_in_a_group
                 ? "Each ncclSend needs an ncclRecv on its peer, and each ncclRecv an ncclSend."
                 : "A send or a receive blocks its stream until its counterpart runs. Put those of "
                   "one exchange between ncclGroupStart and ncclGroupEnd.";
  }
  return {text("rank ", call_.comm->rank,
               call_.comm->number > 1 ? text(" of communicator no. ", call_.comm->number) : "",
               ", for ", sim::list_of("rank", absent),
               kind == Kind::send      ? " to receive"
               : kind == Kind::receive ? " to send"
                                       : ""),
          advice, call_.made};
}

double Exchange::weight_of_message(int rank) const {
  if (call_.comm->size() == 1 && call_.from == call_.to) return 0;  // The result is already there.
  const sim::Route route = sim::route_between(location_of(call_.comm->rank), location_of(rank));
  const auto bytes = static_cast<double>(call_.terms.block_bytes());
  return seconds_of_message(bytes, route, call_.comm->core_hertz) * route.rate;
}

double Exchange::end_of_messages() const {
  const int own_rank = call_.comm->rank;
  const sim::Location& own = location_of(own_rank);
  double end = all_sent_at_;
  // A send is booked as it starts, but cannot be over before its receiver has come.
  for (const int rank : partners_) {
    const double bytes = call_.flows(own_rank, rank) ? weight_of_message(rank) : 0;
    end = std::max(end,
                   all_present_at_ + sim::route_between(own, location_of(rank)).seconds_for(bytes));
  }
  for (const auto& [rank, has_left] : has_left_) {
    end = std::max(end, sim::book_receiving(location_of(rank), own, weight_of_message(rank),
                                            all_present_at_, has_left));
  }
  return end;
}

double Exchange::end_of_collective() const {
  const Communicator& comm = *call_.comm;
  const Terms& terms = call_.terms;
  const bool in_blocks = terms.sends_blocks() || terms.receives_blocks();
  const Pattern pattern = terms.kind == Kind::all_reduce ? Pattern::all_reduce
                          : in_blocks                    ? Pattern::blocks
                                                         : Pattern::chain;
  const Price price =
      price_of(pattern, static_cast<double>(call_.bytes(in_blocks)), comm.rings, comm.core_hertz);

  // It takes longer where other work has the links.
  double links_done = all_present_at_ + price.on_links;
  for (const sim::Rings::Hop& hop : comm.rings.next) {
    const double bytes = hop.share * price.on_links * comm.rings.rate;
    links_done = std::max(
        links_done, sim::book_sending(location_of(comm.rank), hop.to, bytes, all_present_at_));
  }
  return links_done + price.latency;
}

double Exchange::take_time() const {
  const Terms& terms = call_.terms;
  const double end = goes_as_messages() ? end_of_messages() : end_of_collective();
  const char* role = terms.is_collective()      ? "collective"
                     : terms.kind == Kind::send ? "send"
                                                : "receive";
  sim::add_to_trace(
      call_.made,
      {role, name_, std::max(call_.source().bytes, call_.target().bytes), sim::time_of(began_), end,
       terms.is_collective() ? 0 : call_.comm->members[terms.other].process});
  return end;
}

}  // namespace manygpu::nccl
