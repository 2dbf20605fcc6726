#include "job/mailbox.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <mutex>
#include <new>
#include <random>
#include <utility>

namespace manygpu::sim {

Mailbox::Mailbox(std::unique_ptr<SharedFile> file)
    : file_(std::move(file)),
      profile_(reinterpret_cast<Profile*>(file_->map(nullptr, sizeof(Profile)))) {}

Mailbox::~Mailbox() { munmap(profile_, sizeof(Profile)); }

std::unique_ptr<Mailbox> Mailbox::create() {
  auto box = std::make_unique<Mailbox>(SharedFile::create(sizeof(Profile)));
  Profile& profile = *new (box->profile_) Profile;
  std::random_device source;
  profile.token = std::uniform_int_distribution<std::uint64_t>(1)(source);
  profile.parent = getppid();
  sem_init(&profile.bell, /*pshared=*/1, 0);
  box->address_ = {getpid(), box->file_->number(), profile.token};
  return box;
}

std::unique_ptr<Mailbox> Mailbox::open(const Address& address) {
  std::unique_ptr<SharedFile> file = SharedFile::open(address.process, address.file);
  if (file == nullptr || file->size() < sizeof(Profile)) return nullptr;
  auto box = std::make_unique<Mailbox>(std::move(file));
  const Profile& profile = box->profile();
  if (profile.token != address.token || profile.own_size != sizeof(Profile)) return nullptr;
  box->address_ = address;
  return box;
}

bool Mailbox::is_alive() const {
  if (!profile_->ended && !SharedFile::is_held(address_.process, address_.file))
    profile_->ended = true;
  return !profile_->ended;
}

void Mailbox::put(std::string_view head, std::string_view rest) const {
  if (profile_->ended) return;
  {
    const std::scoped_lock lock(profile_->door);
    const std::size_t end = sizeof(Profile) + profile_->letter_bytes;
    file_->write(end, head);
    file_->write(end + head.size(), rest);
    profile_->letter_bytes += head.size() + rest.size();
  }
  ring();
}

std::string Mailbox::take_all() const {
  constexpr std::size_t bytes_worth_returning = std::size_t{1} << 20;
  if (profile_->letter_bytes == 0) return {};
  const std::scoped_lock lock(profile_->door);
  std::string letters = file_->read(sizeof(Profile), profile_->letter_bytes.exchange(0));
  if (letters.size() > bytes_worth_returning) file_->resize(sizeof(Profile));
  return letters;
}

void Mailbox::ring() const {
  int unheard = 0;
  sem_getvalue(&profile_->bell, &unheard);
  if (unheard == 0) sem_post(&profile_->bell);
}

void Mailbox::await_ring() const { sem_wait(&profile_->bell); }

}  // namespace manygpu::sim
