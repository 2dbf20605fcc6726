#include "job/translator.hpp"

#include <algorithm>
#include <optional>

namespace manygpu::sim {
namespace {

struct FactInTransit {
  Party party{0};
  Process process = 0;  // 0 ends the list.
  Tick until = 0;
};

}  // namespace

Witness Translator::witness_of(const Side& side) const {
  const Activity& activity = journal_[side.activity];
  return {side,
          {activity.kind, activity.gpu, activity.stream, activity.host_thread,
           activity.threads_per_block, activity.in_per_thread_stream},
          activity.name,
          activity.site,
          activity.stranger ? activity.stranger->process : 0};
}

Side Translator::side_of(const Witness& witness) {
  const Witness::Doing& doing = witness.doing;
  Activity activity{.kind = doing.kind,
                    .name = witness.name,
                    .site = witness.issued_at,
                    .host_thread = doing.host_thread,
                    .gpu = doing.gpu,
                    .stream = doing.stream,
                    .in_per_thread_stream = doing.in_per_thread_stream,
                    .done = true,
                    .threads_per_block = doing.threads_per_block};
  if (witness.process != 0) activity.stranger = {witness.process, job_.number_of(witness.process)};
  Side side = witness.side;
  side.activity = journal_.add_uncounted(std::move(activity));
  return side;
}

void Translator::put_site(Writer& out, Process to, Site site) {
  const bool is_new = sites_sent_.emplace(to, site).second;
  out.put(site).put(is_new);
  if (!is_new) return;
  const std::vector<Code> calls = sites_.calls_of(site);
  out.put(calls.size());
  for (const Code& call : calls) out.put_text(call.file).put(call.offset);
}

Site Translator::get_site(Reader& in, Process from) {
  Site& site = sites_received_[{from, in.get<Site>()}];
  if (!in.get<bool>()) return site;
  std::vector<Code> calls(in.get<std::size_t>());
  for (Code& call : calls) call = {std::string(in.get_text()), in.get<std::uintptr_t>()};
  return site = sites_.of_calls(calls);
}

Agent Translator::local_agent(Process process, Agent agent) {
  if (process == job_.self()) return agent;
  auto found = std::ranges::find(strangers_, process);
  if (found == strangers_.end()) found = strangers_.insert(found, process);
  return agent_of_stranger(static_cast<Agent>(found - strangers_.begin()), agent);
}

void Translator::put_clock(Writer& out, const Clock& clock) const {
  clock.for_each([&](Party party, Tick until) {
    const Agent agent = party.agent();
    out.put(is_strangers(agent) ? FactInTransit{party.of_agent(agent % agents_per_stranger),
                                                strangers_[stranger_of(agent)], until}
                                : FactInTransit{party, job_.self(), until});
  });
  out.put(FactInTransit{});
}

Clock Translator::get_clock(Reader& in) {
  Clock clock;
  for (auto fact = in.get<FactInTransit>(); fact.process != 0; fact = in.get<FactInTransit>()) {
    clock.learn(fact.party.of_agent(local_agent(fact.process, fact.party.agent())), fact.until);
  }
  return clock;
}

void Translator::put_actor(Writer& out, const Actor& actor) const {
  out.put(actor.agent).put(actor.block).put(job_.node());
  out.put(actor.gpu < 0 ? actor.gpu : topology_.physical_number(actor.gpu));
}

Actor Translator::get_actor(Reader& in, Process from) {
  Actor actor;
  actor.agent = local_agent(from, in.get<Agent>());
  actor.block = in.get<std::uint32_t>();
  const int node = in.get<int>();
  actor.gpu = in.get<int>();
  if (actor.gpu < 0) return actor;
  // A GPU that this process cannot see gets a number that no other has.
  const std::optional<int> own = node == job_.node() ? topology_.find(actor.gpu) : std::nullopt;
  actor.gpu = own.value_or((node + 1) * max_gpus + actor.gpu);
  return actor;
}

void Translator::put_witness(Writer& out, Process to, const Witness& witness) {
  const Side& side = witness.side;
  for (const std::string* words :
       {&side.action, &side.call, &side.detail, &side.advice, &witness.name}) {
    out.put_text(*words);
  }
  out.put(side.is_the_cause).put(side.gpu_thread).put(witness.doing);
  out.put(witness.process != 0 ? witness.process : job_.self());
  put_site(out, to, side.site);
  put_site(out, to, witness.issued_at);
}

Witness Translator::get_witness(Reader& in, Process from) {
  Witness witness;
  Side& side = witness.side;
  for (std::string* words : {&side.action, &side.call, &side.detail, &side.advice, &witness.name})
    *words = in.get_text();
  side.is_the_cause = in.get<bool>();
  side.gpu_thread = in.get<std::optional<Side::GpuThread>>();
  witness.doing = in.get<Witness::Doing>();
  const auto process = in.get<Process>();
  witness.process = process == job_.self() ? 0 : process;
  side.site = get_site(in, from);
  witness.issued_at = get_site(in, from);
  return witness;
}

void Translator::put_moment(Writer& out, Process to, const MomentOfRun& moment) {
  put_clock(out, moment.clock);
  out.put(moment.time);
  put_witness(out, to, moment.witness);
}

MomentOfRun Translator::get_moment(Reader& in, Process from) {
  return {get_clock(in), in.get<double>(), get_witness(in, from)};
}

}  // namespace manygpu::sim
