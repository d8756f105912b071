#pragma once

#include <cstddef>
#include <memory_resource>
#include <new>

namespace shunt::jit {

// Memory from the C++ heap. Once more than the budget has been asked for, it throws std::bad_alloc.
class BoundedMemory final : public std::pmr::memory_resource {
 public:
  explicit BoundedMemory(size_t budget) : budget_(budget) {}

 private:
  void* do_allocate(size_t size, size_t alignment) override {
    if (size > budget_) {
      throw std::bad_alloc();
    }
    budget_ -= size;
    return std::pmr::new_delete_resource()->allocate(size, alignment);
  }

  void do_deallocate(void* memory, size_t size, size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(memory, size, alignment);
  }

  bool do_is_equal(const std::pmr::memory_resource& other) const noexcept override { return this == &other; }

  size_t budget_;
};

}  // namespace shunt::jit
