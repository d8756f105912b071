#include "runtime/jdk/management/thread_lookup.h"

#include <unordered_map>

#include "runtime/jdk/known_members.h"
#include "runtime/jdk/threads/java_threads.h"
#include "runtime/threads/safepoint.h"

namespace shunt::jmm {

// An id is 0 until the constructor is done, which an attaching thread runs itself.
std::vector<const Thread*> liveThreads() {
  std::vector<const Thread*> threads;
  forEachThread([&](const Thread& thread) {
    if (threadOfJavaThread(thread.javaThread()) != nullptr && known::threadId.of<int64_t>(thread.javaThread()) != 0) {
      threads.push_back(&thread);
    }
  });
  return threads;
}

std::vector<const Thread*> threadsWithIds(std::span<const int64_t> ids) {
  std::unordered_map<int64_t, const Thread*> byId;
  for (const Thread* thread : liveThreads()) {
    byId[known::threadId.of<int64_t>(thread->javaThread())] = thread;
  }
  std::vector<const Thread*> threads;
  threads.reserve(ids.size());
  for (const int64_t id : ids) {
    threads.push_back(byId[id]);
  }
  return threads;
}

}  // namespace shunt::jmm
