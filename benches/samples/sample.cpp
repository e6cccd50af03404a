// Runs jobs in order of priority, and retries those that fail.
#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "jobs/clock.h"

namespace jobs {

enum class Outcome { kDone, kRetry, kFailed };

struct Policy {
  int max_attempts = 3;
  double backoff = 2.0;

  double Delay(int attempt) const { return attempt * attempt * backoff; }
};

class Job {
 public:
  Job(std::string name, int priority) : name_(std::move(name)), priority_(priority) {}
  virtual ~Job() = default;

  virtual Outcome Run() = 0;
  const std::string& name() const { return name_; }
  int priority() const { return priority_; }

 private:
  std::string name_;
  int priority_;
};

template <typename Function>
class FunctionJob final : public Job {
 public:
  FunctionJob(std::string name, Function function) : Job(std::move(name), 0), function_(function) {}

  Outcome Run() override { return function_() ? Outcome::kDone : Outcome::kRetry; }

 private:
  Function function_;
};

class Scheduler {
 public:
  Scheduler(Clock* clock, Policy policy);

  void Add(std::unique_ptr<Job> job);
  int Drain();
  const std::vector<std::string>& failures() const { return failures_; }

 private:
  bool Attempt(Job& job);

  Clock* const clock_;
  Policy policy_;
  std::vector<std::unique_ptr<Job>> queue_;
  std::map<std::string, int> attempts_;
  std::vector<std::string> failures_;
};

Scheduler::Scheduler(Clock* clock, Policy policy) : clock_(clock), policy_(policy) {}

void Scheduler::Add(std::unique_ptr<Job> job) {
  auto is_later = [&job](const std::unique_ptr<Job>& other) { return other->priority() < job->priority(); };
  auto position = std::find_if(queue_.begin(), queue_.end(), is_later);
  queue_.insert(position, std::move(job));
}

bool Scheduler::Attempt(Job& job) {
  int& attempt = attempts_[job.name()];
  while (attempt < policy_.max_attempts) {
    switch (job.Run()) {
      case Outcome::kDone:
        return true;
      case Outcome::kFailed:
        return false;
      case Outcome::kRetry:
        clock_->Sleep(policy_.Delay(++attempt));
        break;
    }
  }
  return false;
}

int Scheduler::Drain() {
  int finished = 0;
  for (const auto& job : queue_) {
    if (Attempt(*job)) {
      ++finished;
    } else {
      failures_.push_back(job->name());
    }
  }
  queue_.clear();
  return finished;
}

}  // namespace jobs
