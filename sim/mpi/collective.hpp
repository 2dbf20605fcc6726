// One rank's part in a collective call. It sends every rank a letter, and waits for all of theirs.
//
// MPI allows any collective to synchronize its ranks, so here each does. For the checks it orders
// them only along the way that its data takes.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "mpi/buffer.hpp"
#include "mpi/communicator.hpp"
#include "mpi/request.hpp"

namespace manygpu::mpi {

inline constexpr int no_root = -1;

struct Shape {
  // What this rank gives to each rank, and gets from it. Either may be unset, for nothing.
  std::function<Buffer(int)> to{};
  std::function<Buffer(int)> from{};
  int root = no_root;
  MPI_Op op = MPI_OP_NULL;
};

class Collective final : public Operation {
 public:
  static std::unique_ptr<Collective> begin(MPI_Comm comm, const Shape& shape, bool outlasts_call);
  struct Parts {
    std::vector<Buffer> to;
    std::vector<Buffer> from;
    std::vector<sim::Span> reads;   // The bytes of `to`.
    std::vector<sim::Span> writes;  // Those of `from`.
  };
  Collective(MPI_Comm comm, const Shape& shape, const Parts& parts, bool outlasts_call);

  sim::Outlook outlook() override;
  sim::Waiting waiting() const override;

 private:
  struct Terms {
    int rank = 0;
    int root = no_root;
    int op = 0;
    Contents contents;
    sim::Location location;
  };

  void check_letter(const sim::Letter& letter) const;
  void take_effect() override;

  std::shared_ptr<Communicator> comm_;
  std::string box_;
  Terms own_;
  std::vector<Contents> expected_;  // By rank.
  std::size_t bytes_ = 0;
  bool is_barrier_;
  std::vector<sim::Letter> letters_;
};

// A blocking call, of which `real` is the work. With no data, it is a barrier.
int collective(MPI_Comm comm, const Shape& shape, const std::function<int()>& real);

// The same for a nonblocking call.
int start_collective(MPI_Comm comm, const Shape& shape, const MPI_Request* handle,
                     const std::function<int()>& real);

}  // namespace manygpu::mpi
