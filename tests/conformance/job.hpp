// Cases that run as an MPI job. Starting a job is slow, so such a case has several parts.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

#include "cases.hpp"

#define JOB(function, processes) \
  (conformance::Case{#function, conformance::run_job<function>, processes})

// Runs a function in every process, and then prints what each has shown.
#define PART(function) conformance::run_part(#function, function)

// Prints the first elements of an array in any kind of memory.
#define SHOW_ARRAY(array, count) conformance::show_array(#array, array, count)

namespace conformance {

// This process's place in the job. A case without MPI is one rank alone.
inline int rank = 0;
inline int ranks = 1;

inline int next_rank() { return (rank + 1) % ranks; }
inline int previous_rank() { return (rank + ranks - 1) % ranks; }

// Values that tell which rank and which index they came from: 100, 101, ... on rank 0.
inline std::vector<int> numbered(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 100 * (rank + 1));
  return values;
}

template <typename T>
void store(T* array, const std::vector<T>& values) {
  MUST(cudaMemcpy(array, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
  MUST(cudaDeviceSynchronize());
}

template <typename T>
std::vector<T> fetch(const T* array, std::size_t count) {
  std::vector<T> values(count);
  MUST(cudaMemcpy(values.data(), array, count * sizeof(T), cudaMemcpyDefault));
  return values;
}

template <typename T>
T* on_device(const std::vector<T>& values) {
  T* array = device_array<T>(values.size());
  store(array, values);
  return array;
}

template <typename T>
void show_array(const std::string& what, const T* array, std::size_t count) {
  std::ostringstream line;
  for (const T value : fetch(array, count)) line << ' ' << +value;
  std::fprintf(output, "%s =%s\n", what.c_str(), line.str().c_str());
}

// Gives rank 0 the text of every rank.
inline std::vector<std::string> gather(const std::string& text) {
  if (rank != 0) {
    MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    return {};
  }
  std::vector<std::string> texts{text};
  for (int sender = 1; sender < ranks; ++sender) {
    MPI_Status status;
    int length = 0;
    MPI_Probe(sender, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_CHAR, &length);
    MPI_Recv(texts.emplace_back(length, ' ').data(), length, MPI_CHAR, sender, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
  return texts;
}

// Text that is the same on all ranks is printed once. Otherwise each line names its rank.
inline void print_in_order(const std::vector<std::string>& texts) {
  if (std::count(texts.begin(), texts.end(), texts.front()) == ranks) {
    std::fputs(texts.front().c_str(), stdout);
    return;
  }
  for (int sender = 0; sender < ranks; ++sender) {
    std::istringstream lines(texts[sender]);
    for (std::string line; std::getline(lines, line);)
      std::printf("%d: %s\n", sender, line.c_str());
  }
}

inline void run_part(const char* name, void (*part)()) {
  if (rank == 0) std::printf("-- %s\n", name);
  char* text = nullptr;
  std::size_t length = 0;
  output = open_memstream(&text, &length);
  part();
  std::fclose(output);
  output = stdout;

  // The barriers keep the texts apart from the messages of this part and of the next one.
  MPI_Barrier(MPI_COMM_WORLD);
  const std::vector<std::string> texts = gather({text, length});
  std::free(text);
  if (rank == 0) print_in_order(texts);
  MPI_Barrier(MPI_COMM_WORLD);
}

// The simulator's checks would take the arrays of a case for leaks.
inline void free_everything() { MUST(cudaDeviceReset()); }

template <void (*parts)()>
void run_job() {
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  parts();
  MPI_Finalize();
  free_everything();
}

}  // namespace conformance
