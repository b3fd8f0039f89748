/* Memory that each thread has to itself, and a lock for start-up. Cython can declare neither. */
#ifndef PGNLAKE_THREADS_H
#define PGNLAKE_THREADS_H

#include <stdint.h>

#define THREAD_MEMORY_SIZE (288 << 10)

static volatile long start_up_lock;

#if defined(__GNUC__)
static __thread uint64_t thread_memory_[THREAD_MEMORY_SIZE / 8];
static inline void lock_start_up(void) { while (__atomic_exchange_n(&start_up_lock, 1, __ATOMIC_ACQUIRE)) {} }
static inline void unlock_start_up(void) { __atomic_store_n(&start_up_lock, 0, __ATOMIC_RELEASE); }
#else
#include <intrin.h>
static __declspec(thread) uint64_t thread_memory_[THREAD_MEMORY_SIZE / 8];
static inline void lock_start_up(void) { while (_InterlockedExchange(&start_up_lock, 1)) {} }
static inline void unlock_start_up(void) { _InterlockedExchange(&start_up_lock, 0); }
#endif

/* It starts as zeros. Without `volatile`, the compiler would look the address up again at each use. */
static inline void *thread_memory(void) {
    void *volatile start = thread_memory_;
    return start;
}

#endif
