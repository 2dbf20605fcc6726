// The order between the hosts of a job that talk through pipes, files or shared flags.
//
// The simulator cannot see those. So it takes the hosts to be in step: whatever one of them has
// waited for is over for all. That still leaves every missing wait for a GPU to be found.
#pragma once

#include <cstddef>

#include "job/post.hpp"

namespace manygpu::sim {

class HostOrder {
 public:
  HostOrder(Job& job, Translator& translator, Post& post, const HostThreads& hosts)
      : job_(job), translator_(translator), post_(post), hosts_(hosts) {
    post.on(Topic::awaited_work,
            [this](Process, Reader& in) { awaited_by_others_.join(translator_.get_clock(in)); });
  }

  // With MPI, the simulator sees all that orders the hosts.
  void rely_on_letters(bool alone) { letters_suffice_ = alone; }

  // After a wait, and for a process that is about to use this one's memory.
  void publish() const {
    if (letters_suffice_ || job_.members().size() <= 1) return;
    Clock awaited;
    for (const HostThread* thread : hosts_.living()) awaited.join(thread->clock);
    post_.send_to_others(
        Topic::awaited_work, [&](Writer& out, Process) { translator_.put_clock(out, awaited); },
        /*is_news=*/false);
  }

  void catch_up(HostThread& thread) const {
    if (awaited_by_others_.size() > 0) thread.clock.join(awaited_by_others_);
  }

 private:
  Job& job_;
  Translator& translator_;
  Post& post_;
  const HostThreads& hosts_;
  Clock awaited_by_others_;
  bool letters_suffice_ = false;
};

}  // namespace manygpu::sim
