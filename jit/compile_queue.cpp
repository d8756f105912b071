#include "jit/compile_queue.h"

#include <pthread.h>

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "jit/code/code_cache.h"
#include "jit/pipeline.h"

namespace shunt::jit {
namespace {

class CompileQueue final : public Compiler {
 public:
  void compileMethod(Method& method) override { request({.method = &method, .loop = std::nullopt}); }

  uint32_t compileLoop(Method& method, uint32_t instruction) override {
    const Task task{.method = &method, .loop = instruction};
    request(task);
    const std::lock_guard lock(mutex_);
    return progressOf(task).entry;
  }

  // Each version is compiled once, however often it is asked for.
  void request(const Task& task) {
    std::unique_lock lock(mutex_);
    Progress& progress = progressOf(task);
    if (progress.nextVersion != task.version) {
      return;
    }
    progress.nextVersion++;
    if (!options.backgroundCompilation || options.compileEverything) {
      lock.unlock();
      perform(task);
      return;
    }
    // A thread is stuck in a loop until that is compiled, whereas a method helps only its next call.
    tasks_.insert(task.loop ? tasks_.begin() : tasks_.end(), task);
    if (!std::exchange(hasThread_, true)) {
      std::thread([this] { serve(); }).detach();
    }
    hasTasks_.notify_one();
  }

 private:
  struct Progress {
    uint32_t nextVersion = 0;
    uint32_t entry = 0;  // in kCompiledCodeRange
  };
  // By the loop, if any.
  using Record = std::map<std::optional<uint32_t>, Progress>;

  Progress& progressOf(const Task& task) {
    if (task.method->compilerRecord.get() == 0) {
      records_.emplace_back();
      task.method->compilerRecord.set(records_.size());
    }
    return records_[task.method->compilerRecord.get() - 1][task.loop];
  }

  void perform(const Task& task) {
    const uintptr_t entry = compile(task);
    if (entry == 0) {
      return;
    }
    if (!task.loop) {
      setEntry(*task.method, entry);
    }
    const std::lock_guard lock(mutex_);
    progressOf(task).entry = entry - kCompiledCodeRange.begin;
  }

  Task takeTask() {
    std::unique_lock lock(mutex_);
    hasTasks_.wait(lock, [this] { return !tasks_.empty(); });
    const Task task = tasks_.front();
    tasks_.pop_front();
    return task;
  }

  [[noreturn]] void serve() {
    pthread_setname_np(pthread_self(), "Compiler");
    while (true) {
      perform(takeTask());
    }
  }

  std::mutex mutex_;
  std::condition_variable hasTasks_;
  std::deque<Task> tasks_;
  std::deque<Record> records_;
  bool hasThread_ = false;
};

CompileQueue& theQueue() {
  static CompileQueue queue;
  return queue;
}

}  // namespace

Compiler& compileQueue() {
  return theQueue();
}

void requestNextVersion(const Task& current) {
  if (current.mayBeRecompiled()) {
    theQueue().request({.method = current.method, .loop = current.loop, .version = current.version + 1});
  }
}

}  // namespace shunt::jit
